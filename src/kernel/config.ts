/** Read from the environment by the command line, and by nothing else. */
export interface Config {
  host: string;
  port: number;
  /** The only source of links. It has no closing slash. */
  publicUrl: string;
  dataDir: string;
  databaseUrl?: string;
  keysFile: string;
  /** Without it, mail is written to the data folder. */
  smtpUrl?: string;
  mailFrom: string;
  trustedProxies: string[];
  /** Requests a second, for each key and node. */
  rateLimit: number;
  /** Private ranges that webhooks may be sent to. */
  webhookAllowedRanges: string[];
  /** Reads every account's metrics, and the node's own. */
  metricsKey?: string;
  logLevel: string;
}
