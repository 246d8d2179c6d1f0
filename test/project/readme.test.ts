import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import t from 'tap';
import { childEnvironment } from '../support/cli.ts';
import { approveByMail } from '../support/principal.ts';
import { startServer } from '../support/server.ts';

const root = new URL('../../', import.meta.url);
const walkthrough = readFileSync(new URL('README.md', root), 'utf8').split('## A first order')[1];
const run = promisify(execFile);

t.test("the README's first order runs as written", async (t) => {
  const server = await startServer(t);
  const block = (language) =>
    walkthrough.split(`\`\`\`${language}\n`)[1].split('```')[0].replaceAll('localhost:8420', new URL(server.url).host);
  const options = { cwd: root, env: childEnvironment(server.deployment) };

  // npx would install a link to this checkout in the user's npm cache.
  const script = `npx() { shift; node dist/src/cli/main.js "$@"; }\n${block('sh')}\nprintf '\\n%s' "$COUNTERSIGN_KEY"`;
  const [answer, key] = (await run('bash', ['-e', '-c', script], options)).stdout.split('\n').slice(-2);
  const problem = JSON.parse(answer);
  t.match(problem, { status: 403, code: 'approval_required' });

  // The commands ran on the real clock, which the account's time now follows.
  server.clock.set(new Date().toISOString());
  const placing = run('node', ['--input-type=module', '-e', block('js')], {
    ...options,
    env: childEnvironment({ COUNTERSIGN_KEY: key }),
  });
  await new Promise((resolve) => placing.child.stdout.once('data', resolve));
  await approveByMail(server, problem.approvalId);
  t.match((await placing).stdout, new RegExp(`^Waiting for ${problem.approvalUrl}\nPlaced ord_`));
});
