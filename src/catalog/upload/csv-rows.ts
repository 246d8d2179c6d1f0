import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { CsvError, parse } from 'csv-parse';
import { invalidField, type Refusal } from '../../kernel/refusal.ts';

const pieceBytes = 32 * 1024;
const longestRowBytes = 1024 * 1024;

export interface CsvSource {
  bytes: Buffer;
  encoding: string;
  delimiter: string;
  /** How many cells most rows have. */
  width: number;
  onProgress?(bytesRead: number): void;
}

/** Rows are numbered from 1, as in a spreadsheet. Return false to stop. */
export type OnRow = (cells: string[], row: number) => boolean;

function notInEncoding(encoding: string): Refusal {
  return invalidField(
    'encoding',
    `The file is not ${encoding.toUpperCase()} text. Save it as "CSV UTF-8", or name its encoding with this option: windows-1252 for Excel's plain CSV in Western languages, utf-16le for its "Unicode Text".`,
  );
}

/** Reads a piece at a time, so that other requests are served in between. */
export async function readRows(source: CsvSource, onRow: OnRow): Promise<Refusal | undefined> {
  const { bytes, encoding, delimiter, width, onProgress } = source;
  const decoder = new TextDecoder(encoding, { fatal: true });
  let isWanted = true;
  let at = 0;
  let lastRowAt = 0;
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    on_record(cells: string[], { records, empty_lines }) {
      lastRowAt = at;
      if (records > 1) isWanted &&= onRow(cells, records + empty_lines - 1);
      return null;
    },
  });
  const failure = finished(parser.resume()).catch((error: Error) => error);
  const faultInRow = (message: string): Refusal =>
    invalidField(`row ${parser.info.records + parser.info.empty_lines}`, message);

  // csv-parse builds an error for each row that is not as wide as the first, so a title would make it very slow.
  parser.write(`${Array(width).fill('-').join(delimiter)}\n`);
  for (; at < bytes.length && isWanted && !parser.destroyed; at += pieceBytes) {
    if (at - lastRowAt > longestRowBytes) return faultInRow('This runs past 1 MiB. Is a quotation mark left open?');
    try {
      const isLast = at + pieceBytes >= bytes.length;
      parser.write(decoder.decode(bytes.subarray(at, at + pieceBytes), { stream: true }));
      if (isLast) decoder.decode();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
      return notInEncoding(encoding);
    }
    onProgress?.(at);
    await setImmediate();
  }
  if (!isWanted) return;
  parser.end();
  const error = await failure;
  if (error instanceof CsvError) return faultInRow('A quotation mark opens a cell here, and nothing closes it.');
  if (error) throw error;
}
