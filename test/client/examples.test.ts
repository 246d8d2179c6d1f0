import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { childEnvironment } from '../support/cli.ts';
import { startServer } from '../support/server.ts';
import { addAccount } from '../support/world.ts';

// test/install/client.sh names its own copies, compiled in a project that has only the client tarball.
const named = process.argv.slice(2);
const inDocs = ['client', 'langgraph', 'openai-agents', 'vercel-ai'].map((name) => `docs/examples/${name}.ts`);
// Run on its own, a file gets 30 s, which a busy machine can take.
t.setTimeout(180_000);
const server = await startServer(t);

/** Runs a program as the agent of a new account, and approves each request whose URL it prints. */
async function runApproving(t, command: string[]) {
  const account = await addAccount(server);
  const child = spawn('env', ['-u', 'NODE_OPTIONS', ...command], {
    env: childEnvironment({ COUNTERSIGN_URL: server.url, COUNTERSIGN_KEY: account.agent.key }),
  });
  t.teardown(() => child.kill());
  const ending = Promise.all([once(child, 'close'), text(child.stderr)]);
  let output = '';
  for await (const line of createInterface(child.stdout)) {
    output += `${line}\n`;
    const approvalId = /\/approvals\/(\w+)$/.exec(line)?.[1];
    if (approvalId) await account.approve(approvalId);
  }
  const [[code], stderr] = await ending;
  t.equal(code, 0, 'it ends well', { stderr });
  t.match(output, /Approval needed.*\$16\.18.*was placed/s);
  t.equal(await account.balance(), 100_000 - 1618);
  return { output, events: await account.events() };
}

for (const example of named.length > 0 ? named : inDocs) {
  t.test(`${basename(example)} orders and sends its email, each after a yes`, async (t) => {
    const loader = example.endsWith('.ts') ? ['--import', 'tsx'] : [];
    const { output, events } = await runApproving(t, [process.execPath, ...loader, example]);
    t.match(output, /Approval needed[^\n]*send_email.*Sent to supplier@example\.com/s);
    t.equal(events.filter(({ type }) => /^(approval\.consumed|action\.succeeded)$/.test(type)).length, 3);
  });
}

if (named.length === 0) {
  const skip = spawnSync('python3', ['--version']).status !== 0 && 'python3 is not installed';
  t.test('order.py orders after a yes', { skip }, (t) =>
    runApproving(t, ['python3', 'docs/examples/order.py', 'KIT-1', '2']),
  );
}
