import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

export interface Inbox extends AsyncDisposable {
  url: string;
  /** The path of the review link in the next mail about this reference. Call it before the mail can arrive. */
  linkFor(reference: string): Promise<string>;
}

const mailLimitMs = 60_000;
const uuids = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** A real SMTP server. It only unfolds lines, since a full MIME parser would take processor time from the service. */
export async function openInbox(): Promise<Inbox> {
  const awaited = new Map<string, (path: string) => void>();

  function receive(raw: string): void {
    const message = raw.replaceAll('=\r\n', '');
    const path = /\/review\/[\w.~-]+/.exec(message)?.[0];
    if (path) for (const [reference] of message.matchAll(uuids)) awaited.get(reference)?.(path);
  }

  const smtp = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 50,
    onData(stream: NodeJS.ReadableStream, _session: unknown, done: (error?: Error) => void) {
      text(stream)
        .then(receive)
        .then(() => done(), done);
    },
  });
  const listener = smtp.listen(0, '127.0.0.1');
  await once(listener, 'listening');

  return {
    url: `smtp://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    linkFor: (reference) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`No link came for ${reference}.`)), mailLimitMs).unref();
        awaited.set(reference, (path) => {
          awaited.delete(reference);
          clearTimeout(timer);
          resolve(path);
        });
      }),
    [Symbol.asyncDispose]: () => new Promise((resolve) => smtp.close(resolve)),
  };
}
