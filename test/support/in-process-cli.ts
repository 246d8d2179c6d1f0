import { Command } from 'commander';

/** Runs a command without the second that a new process costs. Await each before the next: they share the console. */
export function inProcessCli(env: Record<string, string>) {
  async function run(...args: string[]) {
    const [stdout, stderr] = [[] as string[], [] as string[]];
    const program = new Command('countersign')
      .exitOverride()
      .configureOutput({ writeOut: (text) => stdout.push(text), writeErr: () => {} });
    (await import(`../../src/cli/commands/${args[0]}.ts`)).define(program.command(args[0]));
    const before = { env: process.env, log: console.log };
    process.env = env;
    console.log = (text) => stdout.push(text);
    try {
      await program.parseAsync(args, { from: 'user' });
    } catch (error) {
      if (error.exitCode !== 0) stderr.push(error.message);
    } finally {
      process.env = before.env;
      console.log = before.log;
    }
    return { output: stdout.join('\n'), error: stderr[0] };
  }

  async function succeed(...args: string[]) {
    const { output, error } = await run(...args);
    if (error !== undefined) throw new Error(`countersign ${args.join(' ')}: ${error}`);
    return output;
  }

  return {
    text: succeed,
    json: async (...args: string[]) => JSON.parse(await succeed(...args, '--json')),
    error: async (...args: string[]) => (await run(...args)).error,
  };
}
