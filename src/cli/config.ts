import { join, resolve } from 'node:path';
import { z } from 'zod';
import { isAddressRange, isLoopbackHost } from '../kernel/address.ts';
import type { Config } from '../kernel/config.ts';

const ranges = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .refine((list) => list.every(isAddressRange), 'Give addresses or CIDRs, separated by commas.');

const publicUrl = z
  .url({ protocol: /^https?$/, error: 'Give a URL such as https://approvals.example.com.', abort: true })
  .transform((text) => new URL(text))
  .refine((url) => url.protocol === 'https:' || isLoopbackHost(url.hostname), 'It must be https unless it is loopback.')
  .refine((url) => url.href === `${url.origin}/`, 'Give a scheme, a host and perhaps a port, with no path.');

/** Also the source of the configuration page in the docs. */
export const environment = z.object({
  PORT: z.coerce.number().int().min(0).max(65_535).default(8420).describe('The port to listen on.'),
  COUNTERSIGN_HOST: z.string().default('127.0.0.1').describe('The address to listen on.'),
  COUNTERSIGN_PUBLIC_URL: publicUrl
    .optional()
    .describe(
      'The only source of links; `http://localhost:$PORT` if unset. It must be https unless it is loopback. Passkeys are tied to its host.',
    ),
  COUNTERSIGN_DATA_DIR: z
    .string()
    .default('./data')
    .describe(
      'Holds the SQLite file `countersign.db`, the keys file, and mail when there is no SMTP server. Its mode is 0700.',
    ),
  COUNTERSIGN_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'Give a postgres:// URL, or leave it unset for SQLite.')
    .optional()
    .describe('A `postgres://` URL, for several nodes. SQLite if unset.'),
  COUNTERSIGN_KEYS_FILE: z
    .string()
    .optional()
    .describe(
      'The signing keys and link secret; `keys.json` in the data folder if unset. It is made on the first run and never stored in the database.',
    ),
  COUNTERSIGN_SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: 'Give a URL such as smtps://user:password@mail.example.com.' })
    .optional()
    .describe(
      'An `smtp://` or `smtps://` URL. TLS is required unless the server is loopback. If unset, mail is written to `mail/` in the data folder, which is allowed only while the public URL is loopback.',
    ),
  COUNTERSIGN_MAIL_FROM: z
    .string()
    .regex(/@/, 'Give an address such as "Countersign <approvals@example.com>".')
    .optional()
    .describe("The sender of mail; `countersign@` and the public URL's host if unset."),
  COUNTERSIGN_TRUSTED_PROXIES: ranges
    .optional()
    .describe('CIDRs, separated by commas, whose `X-Forwarded-For` is believed.'),
  COUNTERSIGN_RATE_LIMIT: z.coerce
    .number()
    .int()
    .min(1)
    .default(500)
    .describe('Requests a second, for each key and node.'),
  COUNTERSIGN_WEBHOOK_ALLOWED_RANGES: ranges
    .optional()
    .describe(
      'Private or loopback CIDRs, separated by commas, that webhooks may be sent to. Public addresses are always allowed.',
    ),
  COUNTERSIGN_METRICS_KEY: z
    .string()
    .min(32)
    .optional()
    .describe(
      "A secret of 32 characters or more that reads every account's metrics, and the node's own, at `/metrics`. An admin or auditor key reads its own account's.",
    ),
  COUNTERSIGN_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info')
    .describe('One of `debug`, `info`, `warn`, `error` and `silent`. At `info` each request is a line.'),
});

export function readConfig(variables: Record<string, string | undefined>): Config {
  const parsed = environment.safeParse(Object.fromEntries(Object.entries(variables).filter(([, value]) => value)));
  if (!parsed.success) {
    throw new Error(parsed.error.issues.map((issue) => `${issue.path.join('')}: ${issue.message}`).join('\n'));
  }
  const env = parsed.data;
  const url = env.COUNTERSIGN_PUBLIC_URL ?? new URL(`http://localhost:${env.PORT}`);
  if (!env.COUNTERSIGN_SMTP_URL && !isLoopbackHost(url.hostname)) {
    throw new Error('COUNTERSIGN_SMTP_URL: This is required once COUNTERSIGN_PUBLIC_URL is not loopback.');
  }
  const dataDir = resolve(env.COUNTERSIGN_DATA_DIR);
  return {
    host: env.COUNTERSIGN_HOST,
    port: env.PORT,
    publicUrl: url.origin,
    dataDir,
    databaseUrl: env.COUNTERSIGN_DATABASE_URL,
    keysFile: resolve(env.COUNTERSIGN_KEYS_FILE ?? join(dataDir, 'keys.json')),
    smtpUrl: env.COUNTERSIGN_SMTP_URL,
    mailFrom: env.COUNTERSIGN_MAIL_FROM ?? `Countersign <countersign@${url.hostname}>`,
    trustedProxies: env.COUNTERSIGN_TRUSTED_PROXIES ?? [],
    rateLimit: env.COUNTERSIGN_RATE_LIMIT,
    webhookAllowedRanges: env.COUNTERSIGN_WEBHOOK_ALLOWED_RANGES ?? [],
    metricsKey: env.COUNTERSIGN_METRICS_KEY,
    logLevel: env.COUNTERSIGN_LOG_LEVEL,
  };
}
