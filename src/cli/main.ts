#!/usr/bin/env node
import { Command } from 'commander';
import { addInitCommand } from './init.ts';
import { addServeCommand } from './serve.ts';

const program = new Command('countersign').description(
  'Stops an AI agent from spending past a threshold until a person says yes.',
);
addServeCommand(program);
addInitCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`countersign: ${(error as Error).message}`);
  process.exitCode = 1;
}
