import type { IncomingMessage } from 'node:http';
import { invalidField, Refusal, Unavailable } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { chargeBody } from './body-budget.ts';
import { JsonGauge } from './json-gauge.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

// A body is held as bytes, text, values, its canonical form, a row and a reply.
const memoryPerByte = 6;
const memoryPerJsonPart = 64;
// A body must gain this much in this time, or its sender could hold memory for as long as it liked.
const slowest = { bytes: 16 * 1024, ms: 10_000 };
const lastWordMs = 1000;

function tooLarge(limit: number): Refusal {
  return invalidField('', `The body may be ${limit.toLocaleString('en-US')} bytes at most.`, 'too_large');
}

/** Measures a piece of a body, and charges for the memory that it will take up. */
function refusePiece(request: IncomingMessage, piece: Buffer, gauge?: JsonGauge): Refusal | Unavailable | undefined {
  const partsBefore = gauge?.parts ?? 0;
  const refusal = gauge?.add(piece);
  if (refusal) return refusal;
  const memory = piece.length * memoryPerByte + ((gauge?.parts ?? 0) - partsBefore) * memoryPerJsonPart;
  if (!chargeBody(request, memory)) return new Unavailable('Too many large requests are under way.');
}

/** Refuses a body as soon as it proves too large or too slow. Throws `Unavailable` when memory is short. */
export function readBytes(request: IncomingMessage, limit: number, gauge?: JsonGauge): Promise<Buffer | Refusal> {
  const declared = Number(request.headers['content-length']);
  if (declared > limit) return Promise.resolve(tooLarge(limit));
  const cutShort = (): Refusal => invalidField('', 'The body did not arrive whole.');
  if (request.destroyed) return Promise.resolve(cutShort());

  return new Promise((resolve, reject) => {
    const settle = (result: Buffer | Refusal | Unavailable): void =>
      result instanceof Unavailable ? reject(result) : resolve(result);
    // Most bodies arrive with their headers, and need no listener or timer.
    if (declared > 0 && request.readableLength === declared) {
      const body: Buffer = request.read();
      request.resume();
      return settle(refusePiece(request, body, gauge) ?? body);
    }

    const chunks: Buffer[] = [];
    // Joining the chunks of a large upload would hold it twice. Memory is not taken up until it is written to.
    const whole = declared > sizes.jsonBodyBytes ? Buffer.allocUnsafe(declared) : undefined;
    let size = 0;
    let sizeAtRefresh = 0;
    const timer = request.complete ? undefined : setTimeout(onTooSlow, slowest.ms);

    // The stream flows on with no listener, or a client that is still sending would never read the answer.
    function finish(result: Buffer | Refusal | Unavailable): void {
      clearTimeout(timer);
      request.off('data', onData).off('end', onEnd).off('close', onClose);
      settle(result);
    }

    function onData(chunk: Buffer): void {
      size += chunk.length;
      const refusal = size > limit ? tooLarge(limit) : refusePiece(request, chunk, gauge);
      if (refusal) {
        finish(refusal);
        return;
      }
      if (whole) chunk.copy(whole, size - chunk.length);
      else chunks.push(chunk);
      if (size - sizeAtRefresh < slowest.bytes) return;
      sizeAtRefresh = size;
      timer?.refresh();
    }

    function onEnd(): void {
      finish(whole ?? Buffer.concat(chunks));
    }

    function onClose(): void {
      finish(cutShort());
    }

    function onTooSlow(): void {
      finish(invalidField('', 'The body arrived too slowly.'));
      setTimeout(() => request.complete || request.socket.destroy(), lastWordMs).unref();
    }

    request.on('data', onData).on('end', onEnd).on('close', onClose);
  });
}

/** Whatever the content type, since `curl -d` calls JSON a form. */
export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const bytes = await readBytes(request, limit, new JsonGauge());
  if (bytes instanceof Refusal) return bytes;
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    return invalidField('', `The body is not JSON in UTF-8: ${(error as Error).message.toWellFormed()}`);
  }
}
