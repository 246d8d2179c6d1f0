import { once } from 'node:events';
import type { Command } from 'commander';
import { destination, pino, stdTimeFunctions } from 'pino';
import { createApp, startApp } from '../../app.ts';
import { createHttpServer, listen } from '../../http/server.ts';
import { openServices } from '../../open-services.ts';
import { readConfig } from '../config.ts';

async function serve(): Promise<void> {
  const config = readConfig(process.env);
  const log = pino(
    { level: config.logLevel, base: null, timestamp: stdTimeFunctions.isoTime },
    destination({ sync: false }),
  );
  const services = await openServices(config, log);
  const server = createHttpServer();
  const stop = await startApp(services, createApp(services), server);
  try {
    const port = await listen(server, config.host, config.port);
    log.info({ host: config.host, port, url: config.publicUrl }, 'listening');
    await Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  } finally {
    await stop();
  }
}

export function define(command: Command): void {
  command.action(serve);
}
