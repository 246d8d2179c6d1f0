import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { eventTypes } from '../../src/webhooks/event-types.ts';

const root = new URL('../../', import.meta.url);
const read = (path: string) => readFileSync(new URL(path, root), 'utf8');

t.test('a webhook can name every event type that the source records', async (t) => {
  const recorded = readdirSync(new URL('src', root), { recursive: true })
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) => [...read(`src/${path}`).matchAll(/\brecord(?:About)?\([^'`{)]*'(\w+\.\w+)'/g)])
    .map(([, type]) => type);
  t.ok(recorded.includes('order.placed') && recorded.includes('approval.cancelled'));
  const missing = recorded.filter((type) => !eventTypes.includes(type));
  t.strictSame(missing, [], 'add these to src/webhooks/event-types.ts');
});

t.test('the manual lists the same types', async (t) => {
  const listed = [...read('docs/webhooks.md').matchAll(/^\| `(\w+\.)` \| (.*) \|$/gm)].flatMap(([, subject, verbs]) =>
    verbs.split(', ').map((verb) => subject + verb.replaceAll('`', '')),
  );
  t.strictSame(listed, eventTypes);
});
