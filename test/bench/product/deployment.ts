import { fileURLToPath } from 'node:url';
import { type Finished, runNode } from '../system/command.ts';
import { temporaryFolder } from '../system/folder.ts';
import { freePort, type Server, startServer } from '../system/server.ts';

export const cliPath = fileURLToPath(new URL('../../../dist/src/cli/main.js', import.meta.url));

/** The built product and one data folder. It inherits no variable, so it cannot reach a real database or mail server. */
export class Deployment {
  readonly env: NodeJS.ProcessEnv;

  constructor(settings: NodeJS.ProcessEnv = {}) {
    this.env = {
      NODE_ENV: 'production',
      COUNTERSIGN_DATA_DIR: temporaryFolder(),
      COUNTERSIGN_RATE_LIMIT: '1000000',
      ...settings,
    };
  }

  command(...args: string[]): Promise<Finished> {
    return runNode([cliPath, ...args], this.env);
  }

  async serve(): Promise<Server> {
    const port = await freePort();
    return startServer(port, [cliPath, 'serve'], { ...this.env, PORT: String(port) });
  }
}
