import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { RestoredAccount } from '../../backup/make-safe.ts';
import { type Restored, restore, restoreInPlace } from '../../backup/restore.ts';
import { readConfig } from '../config.ts';
import { withServices } from '../context.ts';
import { examples, fields, print } from '../output.ts';

const nextSteps = `Whatever happened after that time is lost, so nothing can act until an owner has looked:
  1. Start the server, and sign in with "countersign login" or use the new admin key, which is shown only now.
  2. Redo later changes to people, passkeys, mandates and the wallet. Orders placed since are in no ledger or limit.
  3. Give each agent a new key and resume it, issue other keys again, and resume each webhook.`;

function describeAccount(account: RestoredAccount): string {
  return fields({
    Account: `${account.name} (${account.accountId})`,
    'Restored to': account.restoredTo,
    'Approvals cancelled': account.cancelledApprovals,
    'Agents suspended': account.suspendedAgents,
    'Keys revoked': account.revokedKeys,
    'New admin key': account.adminKey,
  });
}

function describe({ accounts, replacedDatabase }: Restored): string {
  const kept = replacedDatabase ? [`The database that was replaced is now ${replacedDatabase}`] : [];
  return [...accounts.map(describeAccount), nextSteps, ...kept].join('\n\n');
}

async function run(path: string | undefined, options: { inPlace?: boolean; json?: boolean }): Promise<void> {
  if ((path === undefined) !== Boolean(options.inPlace)) throw new Error('Give either a backup file or --in-place.');
  const config = readConfig(process.env);
  const restored = await (path === undefined
    ? restoreInPlace(config, withServices)
    : restore(config, resolve(path), withServices));
  print(options, restored, () => describe(restored));
}

export function define(command: Command): void {
  command
    .description(
      'Goes back to a backup while the server is stopped. It cancels every unused approval, revokes every key, ends every session, and pauses agents and webhooks. The database that it replaces is kept.',
    )
    .argument('[path]', 'a file from "countersign backup"')
    .option('--in-place', 'take the same steps on a database that pg_restore or a disk snapshot has put back')
    .option('--json', 'print JSON')
    .action(run);
  examples(command, 'restore /backups/countersign-2027-03-14.db', 'restore --in-place');
}
