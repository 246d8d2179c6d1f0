// Runs the Python example of docs/integrations.md, with the `python3` on PATH, against a real server.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import t from 'tap';
import { ok } from '../support/api.ts';
import { pens, startWorld } from '../support/world.ts';

const example = readFileSync('docs/integrations.md', 'utf8').match(/```python\n(.*?)```/s)[1];

t.test("a Python agent's order waits for a person's yes", async (t) => {
  const { url, agent, approve, balance } = await startWorld(t);
  async function runAgent(order: object) {
    const { PATH } = process.env;
    const env = { PATH, COUNTERSIGN_URL: url, COUNTERSIGN_KEY: agent.key, ORDER: JSON.stringify(order) };
    const running = promisify(execFile)('python3', ['test/outside/scripted-model.py'], { env });
    running.child.stdin.end(example);
    return (await running).stdout;
  }

  const order = pens(12);
  t.match(await runAgent(order), '"status":"pending_confirmation"');
  const [{ approvalId }] = ok(await agent.get('/v1/approvals')).data;
  await approve(approvalId);
  t.match(await runAgent({ ...order, confirm: true, approvalId }), '"status":"placed"');
  t.equal(await balance(), 100_000 - 1200);
});
