#!/usr/bin/env node
import { Command } from 'commander';

type Load = () => Promise<{ define(command: Command): void }>;

// Only the command that runs is loaded, which keeps start-up short.
const commands: Record<string, [summary: string, Load]> = {
  demo: ['watch an agent be stopped, approved and resumed', () => import('./commands/demo.ts')],
  serve: ['migrate the database and serve until SIGTERM', () => import('./commands/serve.ts')],
  init: ['create an account, its owner and an admin key', () => import('./commands/init.ts')],
  login: ['print a one-time link to the console', () => import('./commands/login.ts')],
  account: ["show or change the account's settings", () => import('./commands/account.ts')],
  people: ['list, add and remove people', () => import('./commands/people.ts')],
  agents: ['list, create, change and suspend agents', () => import('./commands/agents.ts')],
  keys: ['list, create and revoke keys', () => import('./commands/keys.ts')],
  catalog: ['import and search the price list', () => import('./commands/catalog.ts')],
  wallet: ['show the balance and ledger, or add funds', () => import('./commands/wallet.ts')],
  tools: ['say how risky each tool is', () => import('./commands/tools.ts')],
  decisions: ['query decision records', () => import('./commands/decisions.ts')],
  export: ['write decisions, orders, the ledger or the audit log', () => import('./commands/export.ts')],
  verify: ['check an audit export offline, or the live database', () => import('./commands/verify.ts')],
  backup: ['copy the SQLite database while serving', () => import('./commands/backup.ts')],
  restore: ['go back to a backup, safely', () => import('./commands/restore.ts')],
  'signing-key': ['rotate the signing key', () => import('./commands/signing-key.ts')],
  'move-to-postgres': ['move a SQLite deployment to PostgreSQL', () => import('./commands/move-to-postgres.ts')],
  mcp: ['serve MCP on stdio, or gate another MCP server', () => import('./commands/mcp.ts')],
};

const program = new Command('countersign').description(
  'Stops an AI agent from spending past a threshold until a person says yes.',
);
const [first, second] = process.argv.slice(2);
const chosen = first === 'help' ? second : first;

try {
  for (const [name, [summary, load]] of Object.entries(commands)) {
    const command = program.command(name).summary(summary).description(summary);
    if (name === chosen) (await load()).define(command);
  }
  await program.parseAsync();
} catch (error) {
  console.error(`countersign: ${(error as Error).message}`);
  process.exitCode = 1;
}
