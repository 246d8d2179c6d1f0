"""Places an order with Python's standard library, and waits if a person must decide.

COUNTERSIGN_URL=http://localhost:8420 COUNTERSIGN_KEY=<agent key> python3 docs/examples/order.py SKU QUANTITY
"""
import json
import os
import sys
import uuid
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def call(path, body=None):
    """Gives the reply or the refusal. Only a refusal has a "code"."""
    headers = {"Authorization": f"Bearer {os.environ['COUNTERSIGN_KEY']}", "Content-Type": "application/json"}
    request = Request(os.environ["COUNTERSIGN_URL"] + path, body and json.dumps(body).encode(), headers)
    try:
        with urlopen(request, timeout=60) as response:
            return json.load(response)
    except HTTPError as refusal:
        return json.load(refusal)


def accepted(reply):
    if "code" in reply:
        sys.exit(f"{reply['code']}: {reply['detail']}")
    return reply


sku, quantity = sys.argv[1:]
basket = {"currency": accepted(call("/v1/me"))["currency"], "items": [{"sku": sku, "quantity": int(quantity)}]}
quote = accepted(call("/v1/quotes", basket))
if quote["totalMinor"] is None:
    sys.exit(f"{quote['outcome']}: {quote['detail']}")
order = {**basket, "reference": str(uuid.uuid4()), "expectedTotalMinor": quote["totalMinor"]}

reply = call("/v1/orders", order)
if reply.get("code") == "approval_required":
    approval = reply["approval"]
    print(f"{approval['promptMarkdown']}\n{approval['approvalUrl']}\n", flush=True)
    while approval["status"] == "pending":
        approval = accepted(call(f"/v1/approvals/{approval['approvalId']}?wait=30"))
    reply = call("/v1/orders", {**order, "approvalId": approval["approvalId"]})

print(f"Order {accepted(reply)['id']} was placed.")
