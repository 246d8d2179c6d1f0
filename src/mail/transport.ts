import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTransport, type SMTPPoolOptions } from 'nodemailer';
import type { Logger } from 'pino';
import { isLoopbackHost } from '../kernel/address.ts';
import type { Config } from '../kernel/config.ts';
import type { OutboxRow } from './outbox.ts';

export interface Message {
  to: { name: string; address: string };
  subject: string;
  text: string;
  html: string;
}

/** One for each person who is being written to. */
export const smtpConnections = 10;

export interface Transport {
  send(mail: OutboxRow, message: Message): Promise<void>;
  close(): void;
}

export function mailFolder(dataDir: string): string {
  return join(dataDir, 'mail');
}

export function smtpOptions(smtpUrl: string): SMTPPoolOptions & { pool: true } {
  const url = new URL(smtpUrl);
  const isLoopback = isLoopbackHost(url.hostname);
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: url.port ? Number(url.port) : undefined,
    secure: url.protocol === 'smtps:',
    auth: url.username ? { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) } : undefined,
    // Left alone, nodemailer sends in the clear when STARTTLS is missing.
    requireTLS: !isLoopback,
    ignoreTLS: isLoopback,
    pool: true,
    maxConnections: smtpConnections,
    // The outbox retries, with waits that survive a restart.
    maxRequeues: 0,
    maxMessages: Number.POSITIVE_INFINITY,
    connectionTimeout: 10_000,
    greetingTimeout: 10_000,
    socketTimeout: 20_000,
  };
}

function smtpTransport(smtpUrl: string, { mailFrom, publicUrl }: Config): Transport {
  const transporter = createTransport(smtpOptions(smtpUrl));
  return {
    async send(mail, message) {
      // The same id on every attempt lets a mailbox drop the copy that a timeout after the body causes.
      const messageId = `<${mail.id}@${new URL(publicUrl).hostname}>`;
      await transporter.sendMail({
        ...message,
        from: mailFrom,
        messageId,
        headers: { 'Auto-Submitted': 'auto-generated' },
      });
    },
    close: () => transporter.close(),
  };
}

function folderTransport(folder: string, log: Logger): Transport {
  return {
    async send(mail, { html }) {
      const path = join(folder, `${mail.id}-${mail.kind}.html`);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(`${path}.part`, html, { mode: 0o600, flush: true });
      await rename(`${path}.part`, path);
      log.info(
        { path, personId: mail.personId },
        'no SMTP server is set, so mail was written to a file; open it in a browser',
      );
    },
    close() {},
  };
}

export function openTransport(config: Config, log: Logger): Transport {
  return config.smtpUrl ? smtpTransport(config.smtpUrl, config) : folderTransport(mailFolder(config.dataDir), log);
}
