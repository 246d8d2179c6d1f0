// The reference pages are made from the code's own tables. `npm run docs` writes them; a test says when they are stale.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { environment } from '../src/cli/config.ts';
import { type NextMove, refusals } from '../src/kernel/refusal.ts';
import { sizes } from '../src/kernel/sizes.ts';

function table(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const moves: Record<NextMove, string> = {
  fix_request: 'Correct what `detail` and `errors` name, then send it again.',
  wait: 'Wait for the decision, or for the turn to end.',
  resume:
    'Send the same request again with the `approvalId`. `approval_required` says this once a person has approved.',
  ask_again: 'Send the request again without an `approvalId`, which asks afresh.',
  retry: 'Send the same request, with the same reference, after `Retry-After`. Only these are `retryable`.',
  escalate:
    'Stop and tell a person. It never means another key, budget or way to pay. `price_changed` says this when the total has passed the approved amount.',
};

const sizeNames: Record<keyof typeof sizes, string> = {
  jsonBodyBytes: 'Bytes in a JSON body',
  jsonDepth: 'Levels in a JSON body',
  jsonContainers: 'Objects and arrays in a JSON body, other than a catalog upload',
  catalogUploadBytes: 'Bytes in a catalog upload',
  orderLines: 'Lines in an order',
  quantity: 'Quantity on a line',
  referenceCharacters: 'Characters in a reference',
  nameCharacters: 'Characters in a name or SKU',
  descriptionCharacters: "Characters in an item's name or description, a merchant or a recipient",
  noteCharacters: 'Characters in a note, purpose or reason',
  listEntries: 'Entries in an allow-list',
  pageRows: 'Rows in a page of a list',
  waitSeconds: 'Seconds in a long poll',
};

const errors = `# Errors

Every refusal is an RFC 9457 \`application/problem+json\` document with \`code\`, \`detail\`, \`correlationId\`,
\`retryable\` and \`next\`. Branch on \`code\` and \`next\`; \`detail\` is for people. \`/openapi.json\` lists the codes
of each route and the further members that a problem can carry.

${table(
  ['Status', '`code`', 'Meaning', '`next`'],
  Object.entries(refusals).map(([code, { status, title, next }]) => [status, `\`${code}\``, title, `\`${next}\``]),
)}

## The next move

${table(
  ['`next`', 'What the agent should do'],
  Object.entries(moves).map(([move, advice]) => [`\`${move}\``, advice]),
)}

## Sizes

${table(
  ['What', 'At most'],
  Object.entries(sizes).map(([name, size]) => [sizeNames[name as keyof typeof sizes], size.toLocaleString('en-US')]),
)}

Unknown fields are refused, so a misspelt limit is never ignored. So are NUL characters, half surrogate pairs and
numbers past 2^53 − 1, none of which could be stored and shown exactly as sent.
`;

const defaults: Record<string, unknown> = environment.parse({});

const configuration = `# Configuration

Countersign reads these environment variables, and starts with none of them set. An unsafe or malformed value stops it
with a message that names the variable.

${table(
  ['Variable', 'Default', 'Meaning'],
  Object.entries(environment.shape).map(([name, { description = '' }]) => [
    `\`${name}\``,
    name in defaults ? `\`${defaults[name]}\`` : '',
    description,
  ]),
)}
`;

const promises = [
  [
    'Fail closed',
    'A request that needs approval makes no order, debit or go-ahead without a verified one. An error is a no.',
  ],
  ['An agent cannot approve', 'No key, id, URL or reply that an agent is given can decide, or change its mandate.'],
  ['Only a person decides', 'A page load, mail scanner, timer or model never does.'],
  [
    'What was shown is what runs',
    "An approval holds for one agent, amount, currency, reference, deadline and request's digest.",
  ],
  ['Once', 'An approval yields one order or go-ahead at most, through retries, races, crashes, nodes and restores.'],
  ['No is final', 'A rejected reference stays rejected, and a deadline is never extended.'],
  [
    'Approval is not funding',
    'A yes overrides neither the wallet nor a limit. Money is conserved, and no wallet goes below zero.',
  ],
  [
    'Acknowledged means durable',
    'A change, its audit event and its mail are synced to disk together before the reply.',
  ],
  ['History is provable', 'An export can be checked offline, and a rewrite shows against any earlier checkpoint.'],
  ['Accounts are sealed', "Another account's id, or another agent's, looks like one that does not exist."],
];

const testFolder = new URL('../test/', import.meta.url);

/** A test says which promise it holds by starting its name with "promise 5,". */
export function testsOfPromise(number: number): string[] {
  const title = new RegExp(`(['"\`])promise ${number}, (.+?)\\1,`, 'g');
  return readdirSync(testFolder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .sort()
    .flatMap((path) =>
      [...readFileSync(new URL(path, testFolder), 'utf8').matchAll(title)].map(
        ([, , story = '']) =>
          `- [${path}](../test/${path}): ${story.replace(/^[^:]+: /, '').replace(/\$\{[^}]+\}/g, '…')}`,
      ),
    );
}

const promisesPage = `# Promises

These hold as long as the agent cannot read the data folder and, unless its principal has a passkey, cannot read the
principal's mail. The tests under each run on SQLite and on PostgreSQL, except those in \`browser/\`, which run on
SQLite. The [fault campaign](operating.md) checks them again while it kills processes and breaks connections.

${promises.map(([name, meaning], at) => `## ${at + 1}. ${name}\n\n${meaning}\n\n${testsOfPromise(at + 1).join('\n')}\n`).join('\n')}`;

export const referencePages = new Map([
  [fileURLToPath(new URL('../docs/promises.md', import.meta.url)), promisesPage],
  [fileURLToPath(new URL('../docs/errors.md', import.meta.url)), errors],
  [fileURLToPath(new URL('../docs/configuration.md', import.meta.url)), configuration],
]);

if (process.argv.includes('--write')) for (const [path, text] of referencePages) writeFileSync(path, text);
