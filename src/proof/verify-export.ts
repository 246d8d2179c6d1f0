import { isUtf8 } from 'node:buffer';
import { type Checkpoint, Fault, openCheckpoint } from './checkpoints.ts';
import { LogCheck } from './log-check.ts';
import { type Jwks, publicKeysOf } from './verify-token.ts';

// An event comes from a request of 1 MiB at most.
const longestLineBytes = 8 * 1024 * 1024;
const newline = 0x0a;

export interface ExportCheck {
  jwks: Jwks;
  /** Checkpoints that were kept from before. */
  since?: string[];
  onProgress?(events: number, bytes: number): void;
}

/** Splits on bytes and mends nothing: readline would hide a changed line ending, and a decoder a changed byte. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer[]> {
  let unfinished: Buffer[] = [];
  let unfinishedBytes = 0;
  for await (const chunk of chunks) {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(newline); end >= 0; start = end + 1, end = chunk.indexOf(newline, start)) {
      const line = chunk.subarray(start, end);
      lines.push(start === 0 ? Buffer.concat([...unfinished, line]) : line);
    }
    if (start > 0) [unfinished, unfinishedBytes] = [[], 0];
    unfinished.push(chunk.subarray(start));
    unfinishedBytes += chunk.length - start;
    yield lines;
    if (unfinishedBytes > longestLineBytes)
      throw new Fault('A line is over 8 MiB long, so this is not an audit export.');
  }
  if (unfinishedBytes > 0) yield [Buffer.concat(unfinished)];
}

function parse(line: string, number: number): { seq?: unknown; checkpoint?: unknown } {
  if (line.endsWith('\r')) {
    throw new Fault(`Line ${number} ends in CR LF. Something converted the file's line endings; use the original.`);
  }
  try {
    return JSON.parse(line) ?? {};
  } catch {
    throw new Fault(`Line ${number} is not JSON. The file was edited there, or cut off.`);
  }
}

function misplaced(seq: unknown, expected: number): Fault {
  if (typeof seq !== 'number') return new Fault(`Line ${expected + 1} is neither an event nor a checkpoint.`);
  const cause = seq > expected ? 'An event was removed or moved' : 'An event was inserted or repeated';
  return new Fault(`Line ${expected + 1} holds event ${seq}, where event ${expected} belongs. ${cause}.`);
}

/** Checks an audit export in one pass. It gives the checkpoint that vouches for it, or throws the first `Fault`. */
export async function verifyExport(
  chunks: AsyncIterable<Buffer>,
  { jwks, since, onProgress }: ExportCheck,
): Promise<Checkpoint> {
  const publicKeys = publicKeysOf(jwks);
  const log = new LogCheck(publicKeys, since);
  let token: string | undefined;
  let bytesRead = 0;
  for await (const lines of linesOf(chunks)) {
    for (const bytes of lines) {
      const number = log.size + 1;
      if (token !== undefined) throw new Fault(`Line ${number + 1} follows the checkpoint, which must come last.`);
      if (!isUtf8(bytes)) throw new Fault(`Line ${number} is not UTF-8. The file was edited there, or converted.`);
      const line = bytes.toString();
      const { seq, checkpoint } = parse(line, number);
      if (seq === log.size) log.add(line);
      else if (typeof checkpoint === 'string' && Object.keys(JSON.parse(line)).length === 1) token = checkpoint;
      else throw misplaced(seq, log.size);
      bytesRead += bytes.length + 1;
    }
    onProgress?.(log.size, bytesRead);
  }
  if (token === undefined) throw new Fault(`The file ends after line ${log.size} with no checkpoint. It was cut off.`);
  const checkpoint = openCheckpoint(publicKeys, token, "the export's checkpoint");
  log.finish(checkpoint, 'its checkpoint');
  return checkpoint;
}
