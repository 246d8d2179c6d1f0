import type { IncomingMessage } from 'node:http';
import readRawBody from 'raw-body';
import { invalidField, Refusal } from '../kernel/refusal.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export async function readBytes(request: IncomingMessage, limit: number): Promise<Buffer | Refusal> {
  try {
    return await readRawBody(request, { limit, length: request.headers['content-length'] });
  } catch (error) {
    // Discard the rest, or a client that is still sending would never read the answer.
    request.resume();
    return (error as { status?: number }).status === 413
      ? invalidField('', `The body may be ${limit.toLocaleString('en-US')} bytes at most.`, 'too_large')
      : invalidField('', 'The body did not arrive whole.');
  }
}

/** Whatever the content type, since `curl -d` calls JSON a form. */
export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const bytes = await readBytes(request, limit);
  if (bytes instanceof Refusal) return bytes;
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    return invalidField('', `The body is not JSON in UTF-8: ${(error as Error).message.toWellFormed()}`);
  }
}
