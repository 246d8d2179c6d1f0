import { once } from 'node:events';
import type { FSWatcher } from 'node:fs';
import type { Server } from 'node:http';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { type DestinationStream, destination, pino, stdTimeFunctions } from 'pino';
import { createApp, startApp } from '../../app.ts';
import { setupLink, setupLinkMinutes } from '../../console/setup-link.ts';
import { createHttpServer, listen } from '../../http/server.ts';
import type { Config } from '../../kernel/config.ts';
import { mailFolder } from '../../mail/transport.ts';
import { openServices } from '../../open-services.ts';
import type { Services } from '../../services.ts';
import { environment, readConfig } from '../config.ts';
import { commandLine } from '../output.ts';
import { stopSignal } from '../stop-signal.ts';
import { tuneHeap } from '../tune-heap.ts';
import { watchMail } from '../watch-mail.ts';

// Each write is a trip to another thread, so lines share one. A reader that stalls loses lines and costs no more memory.
const bufferedLog = { sync: false, minLength: 12 * 1024, periodicFlush: 50, maxLength: 16 * 1024 * 1024 };

function logStream(): DestinationStream {
  if (process.stdout.isTTY) return destination({ sync: true });
  // The stream copies all that it holds at each write, so a batch's lines go in as one.
  const stream = destination(bufferedLog);
  const lines: string[] = [];
  const flush = (): unknown => stream.write(lines.splice(0).join(''));
  return {
    write(line) {
      if (lines.push(line) === 1) process.nextTick(flush);
    },
  };
}

const listenFaults: Record<string, string> = {
  EADDRINUSE: 'is in use. Stop what is using it, or choose another with PORT',
  EACCES: 'is not open to this user. Choose one above 1023 with PORT',
  EADDRNOTAVAIL: 'is not on an address of this machine. Check COUNTERSIGN_HOST',
};

async function bind(server: Server, { host, port }: Config): Promise<number> {
  try {
    return await listen(server, host, port);
  } catch (error) {
    const fault = listenFaults[(error as NodeJS.ErrnoException).code ?? ''];
    throw fault ? new Error(`Port ${port} on ${host} ${fault}.`) : error;
  }
}

/** With PORT=0 the port must be taken first, because links are built from it. */
async function configFor(server: Server): Promise<Config> {
  const config = readConfig(process.env);
  return config.port > 0 ? config : readConfig({ ...process.env, PORT: String(await bind(server, config)) });
}

async function greeting(services: Services): Promise<string> {
  const { publicUrl, smtpUrl, dataDir } = services.config;
  const link = await setupLink(services);
  const next = link
    ? `Open this link to make your account and first agent. It works once, for ${setupLinkMinutes} minutes:\n\n  ${link}\n\nOr do it in another terminal: ${commandLine('init --help')}`
    : `Sign in at ${publicUrl}/console, or get a link with: ${commandLine('login')}`;
  const mail = smtpUrl ? '' : `\nNo SMTP server is set, so mail goes to ${mailFolder(dataDir)} and is announced here.`;
  return `\nCountersign is running at ${publicUrl}\n\n${next}${mail}\n`;
}

function announceMail({ config, log }: Services): FSWatcher | undefined {
  if (config.smtpUrl) return;
  const announce = (path: string): void =>
    console.error(`\nNew mail. Open it in a browser:\n\n  ${pathToFileURL(path)}\n`);
  // A machine can run out of file watchers, which is no reason not to serve.
  const warn = (error: unknown): void => log.warn({ cause: String(error) }, 'new mail will be named in the log only');
  try {
    return watchMail(config.dataDir, announce).on('error', warn).unref();
  } catch (error) {
    warn(error);
  }
}

/** The log is JSON on stdout. What is meant for a person, the set-up link above all, goes to stderr. */
async function serveOn(server: Server): Promise<void> {
  const config = await configFor(server);
  const log = pino({ level: config.logLevel, base: null, timestamp: stdTimeFunctions.isoTime }, logStream());
  const services = await openServices(config, log);
  const stopped = once(stopSignal(), 'abort');
  const mail = announceMail(services);
  const stop = await startApp(services, createApp(services), server);
  try {
    if (!server.listening) await bind(server, config);
    log.info({ host: config.host, port: config.port, url: config.publicUrl }, 'listening');
    console.error(await greeting(services));
    await stopped;
  } finally {
    await stop();
    mail?.close();
  }
  log.info('stopped');
}

export function define(command: Command): void {
  const variables = Object.keys(environment.shape).map((name) => `  ${name}`);
  command.addHelpText(
    'after',
    `\nIt takes its settings from these variables, and needs none:\n${variables.join('\n')}`,
  );
  command.action(async () => {
    tuneHeap();
    const server = createHttpServer();
    await serveOn(server).finally(() => server.close());
  });
}
