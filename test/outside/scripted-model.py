"""Runs the example on standard input with a model that places one order and then repeats the tool's answer."""

import asyncio
import os
import sys
import textwrap

from agents import Usage, set_tracing_disabled
from agents.items import ModelResponse
from agents.models.interface import Model
from agents.models.multi_provider import MultiProvider
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText


class ScriptedModel(Model):
    async def get_response(self, system_instructions, input, *args, **kwargs):
        if input[-1].get("type") == "function_call_output":
            text = ResponseOutputText(type="output_text", annotations=[], text=str(input[-1]["output"]))
            item = ResponseOutputMessage(id="1", type="message", role="assistant", status="completed", content=[text])
        else:
            order = os.environ["ORDER"]
            item = ResponseFunctionToolCall(type="function_call", call_id="1", name="place_order", arguments=order)
        return ModelResponse(output=[item], usage=Usage(), response_id=None)

    def stream_response(self, *args, **kwargs):
        raise NotImplementedError


set_tracing_disabled(True)
MultiProvider.get_model = lambda *_: ScriptedModel()
exec(f"async def example(url, key):\n{textwrap.indent(sys.stdin.read(), '    ')}    return result")
print(asyncio.run(example(os.environ["COUNTERSIGN_URL"], os.environ["COUNTERSIGN_KEY"])).final_output)
