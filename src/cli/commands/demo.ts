import type { Command } from 'commander';
import { onStage } from '../demo/stage.ts';
import { tellStory } from '../demo/story.ts';
import { printJson } from '../output.ts';
import { stopSignal } from '../stop-signal.ts';

async function demo(options: { auto?: boolean; json?: boolean }): Promise<void> {
  const isAuto = options.auto || !process.stdin.isTTY || !process.stdout.isTTY;
  const say = options.json ? console.error : console.log;
  const signal = stopSignal();
  try {
    await onStage(async (stage) => {
      const record = await tellStory(stage, { isAuto, say, signal });
      if (options.json) printJson(record);
    });
  } catch (error) {
    if (!signal.aborted) throw error;
    say('\nThe demo has stopped, and its folder is gone.');
  }
}

export function define(command: Command): void {
  command
    .description('Watch an agent be stopped, approved and resumed, in a temporary folder that is removed afterwards.')
    .option('--auto', 'play the principal too; this is the default without a terminal')
    .option('--json', 'print the decision record as JSON, and the story on stderr')
    .action(demo);
}
