import type { Command } from 'commander';
import { toolByName } from '../../actions/store.ts';
import { listTools, registerTool, removeTool, toolView, whenItAsks } from '../../actions/tools.ts';
import { notFound, Refusal } from '../../kernel/refusal.ts';
import { validate } from '../../kernel/validate.ts';
import { type ToolView, toolName, toolSettings } from '../../schemas/actions.ts';
import { type AccountOptions, accountOptions, withAccount } from '../account-scope.ts';
import { accepted } from '../context.ts';
import { examples, fields, print, table, yesOrNo } from '../output.ts';
import { allPages } from '../paging.ts';
import { formatDuration, parseDuration } from '../typed-duration.ts';
import { ifGiven, orNone, someChange, wholeNumber } from '../typed-options.ts';

type SetOptions = AccountOptions &
  Partial<Record<'title' | 'effect' | 'risk' | 'amountPath' | 'countPath' | 'bulkFrom' | 'ttl', string>> &
  Partial<Record<'reversible' | 'alwaysAsk' | 'plainYes', boolean>>;

const optionNames = {
  title: '--title',
  effect: '--effect',
  risk: '--risk',
  amountPath: '--amount-path',
  countPath: '--count-path',
  bulkFrom: '--bulk-from',
  ttlSeconds: '--ttl',
};

function describe(tool: ToolView): string {
  return fields({
    Tool: tool.name,
    Title: tool.title,
    Effect: tool.effect,
    Risk: tool.risk,
    Reversible: yesOrNo(tool.reversible),
    Asks: whenItAsks(tool),
    'A typed yes is enough': yesOrNo(tool.plainYes),
    'Amount at': tool.amountPath,
    'Count at': tool.countPath,
    'Bulk from': tool.bulkFrom,
    'Approvals last': tool.ttlSeconds === null ? "the account's setting" : formatDuration(tool.ttlSeconds),
  });
}

function list(options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account }) => {
    const all = await allPages((page) => listTools(db, account.id, page));
    const rows = all.data.map((tool) => [
      tool.name,
      tool.title,
      tool.effect,
      tool.risk,
      yesOrNo(tool.reversible),
      whenItAsks(tool),
    ]);
    const headings = ['Tool', 'Title', 'Effect', 'Risk', 'Reversible', 'Asks'];
    print(options, all, () => table(headings, rows, 'No tool is registered, so every tool call asks a person.'));
  });
}

function show(name: string, options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account }) => {
    const tool = toolView(accepted((await db.one(toolByName.of(account.id, name))) ?? notFound('tool')));
    print(options, tool, () => describe(tool));
  });
}

function set(typedName: string, { account, json, bulkFrom, ttl, ...typed }: SetOptions): Promise<void> {
  const name = accepted(validate(toolName, typedName), { '': '<name>' });
  const changes = someChange({
    ...typed,
    amountPath: orNone(typed.amountPath, String),
    countPath: orNone(typed.countPath, String),
    bulkFrom: ifGiven(bulkFrom, (text) => wholeNumber(text, '--bulk-from')),
    ttlSeconds: orNone(ttl, (text) => parseDuration(text, '--ttl')),
  });
  return withAccount({ account }, async ({ change }) => {
    const tool = await change(async (books) => {
      const before = await books.one(toolByName.of(books.accountId, name));
      const settings = validate(toolSettings, { title: name, ...before?.settings, ...changes });
      return settings instanceof Refusal ? settings : registerTool(books, name, settings);
    }, optionNames);
    print({ json }, tool, () => describe(tool));
  });
}

function remove(name: string, options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ change }) => {
    const tool = await change((books) => removeTool(books, name));
    print(options, tool, () => `Removed ${tool.name}. Every call to it now asks a person.`);
  });
}

export function define(command: Command): void {
  accountOptions(command.command('list', { isDefault: true }).description('list registered tools')).action(list);
  accountOptions(command.command('show <name>').description("show a tool's settings")).action(show);
  accountOptions(command.command('set <name>').description('register a tool, or change the settings that you give'))
    .option('--title <text>', 'what the principal reads (default: the name)')
    .option('--effect <effect>', 'read, write or delete; a new tool needs it')
    .option('--risk <risk>', 'none, durable, spend or external; a new tool needs it')
    .option('--reversible', 'a call can be undone')
    .option('--no-reversible', 'it cannot, so it always asks (the default)')
    .option('--always-ask', 'ask before every call (the default)')
    .option('--no-always-ask', 'ask only when a rule says so, such as the threshold')
    .option('--plain-yes', 'a "yes" typed in a chat may approve it')
    .option('--no-plain-yes', 'it may not (the default)')
    .option('--amount-path <pointer>', 'where the parameters hold minor units, or "none"; spend needs it')
    .option('--count-path <pointer>', 'where they hold a count or a list, or "none"')
    .option('--bulk-from <count>', 'the count from which a call is bulk (default: 2)')
    .option('--ttl <time>', 'how long its approvals last, such as 5m, or "none" for the account\'s')
    .action(set);
  accountOptions(command.command('remove <name>').description('unregister a tool')).action(remove);
  examples(
    command,
    'tools set search_contacts --effect read --risk none',
    'tools set launch_campaign --title "Launch a campaign" --effect write --risk spend --amount-path /budgetMinor',
    'tools set delete_contacts --effect delete --risk durable --count-path /ids',
  );
}
