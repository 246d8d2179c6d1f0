import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { type KeyStatus, rotateSigningKey, settleSigningKey } from '../../deployment/rotate-signing-key.ts';
import { visibleText } from '../../kernel/visible-text.ts';
import type { Services } from '../../services.ts';
import { withServices } from '../context.ts';
import { examples, print } from '../output.ts';

// A node reads the keys file every second.
const patience = { looks: 20, everyMs: 200 };

function describe({ signingKid, newestKid, waitingFor }: KeyStatus, keysFile: string): string {
  if (signingKid === newestKid)
    return `The key ${signingKid} signs. Earlier keys stay published, and what they signed still verifies.`;
  return [
    `The key ${newestKid} will sign once every running node has it. Until then ${signingKid} signs.`,
    `Copy ${keysFile} to these nodes, which need no restart:`,
    ...waitingFor.map((name) => `  ${visibleText(name)}`),
  ].join('\n');
}

async function rotate(services: Services): Promise<KeyStatus> {
  let status = await rotateSigningKey(services);
  for (let look = 0; look < patience.looks && status.waitingFor.length > 0; look++) {
    await delay(patience.everyMs);
    status = await settleSigningKey(services);
  }
  return status;
}

export function define(command: Command): void {
  examples(command, 'signing-key rotate', 'signing-key status');
  command
    .command('rotate')
    .description('add a new key to the keys file, and sign with it once every running node has it')
    .option('--json', 'print JSON')
    .action((options) =>
      withServices(async (services) => {
        const { keysFile } = services.config;
        const status = await rotate(services);
        print(options, status, () => `${describe(status, keysFile)}\n${keysFile} has changed: back it up again.`);
      }),
    );
  command
    .command('status')
    .description('say which key signs, and which nodes lack the newest')
    .option('--json', 'print JSON')
    .action((options) =>
      withServices(async (services) => {
        const status = await settleSigningKey(services);
        print(options, status, () => describe(status, services.config.keysFile));
      }),
    );
}
