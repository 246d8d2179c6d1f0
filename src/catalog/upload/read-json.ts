import { setImmediate } from 'node:timers/promises';
import { invalidField, Refusal } from '../../kernel/refusal.ts';
import { sizes } from '../../kernel/sizes.ts';
import { validate } from '../../kernel/validate.ts';
import { catalogUpload } from '../../schemas/catalog.ts';
import { PriceList } from './price-list.ts';

const pieceBytes = 64 * 1024;
const [quote, backslash, comma, openList, closeList, openObject, closeObject] = Buffer.from('"\\,[]{}');
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Cuts the list that opens at `open` between its elements. It stops at its end, or at an overlong piece. */
function* cutsOfList(bytes: Buffer, open: number): Generator<number> {
  let depth = 0;
  let cut = open;
  let at = open + 1;
  for (; at < bytes.length && at - cut <= sizes.jsonBodyBytes + 1; at++) {
    const byte = bytes[at];
    if (byte === quote) {
      for (at++; at < bytes.length && bytes[at] !== quote; at++) if (bytes[at] === backslash) at++;
    } else if (byte === openList || byte === openObject) {
      depth++;
    } else if (byte === closeList || byte === closeObject) {
      if (depth-- === 0) break;
    } else if (byte === comma && depth === 0 && at - cut >= pieceBytes) {
      cut = at;
      yield cut;
    }
  }
  yield at;
}

function parse(...parts: Buffer[]): unknown {
  if (parts.some((part) => part.length > sizes.jsonBodyBytes)) {
    return invalidField('', 'Give {"items": [{"sku", "name", "unitPriceMinor"}, …]}, or CSV as text/csv.');
  }
  try {
    return JSON.parse(utf8.decode(Buffer.concat(parts)));
  } catch (error) {
    const cause = (error as Error).message.replace(/ at position \d+.*/, '').toWellFormed();
    return invalidField('', `This is not JSON in UTF-8: ${cause}. For CSV, send Content-Type: text/csv.`);
  }
}

/** Parses a few hundred items at a time: 50 MiB at once would stop the server for seconds and take ten times that. */
export async function readJsonList(
  bytes: Buffer,
  currency: string,
  onProgress: (bytesRead: number) => void,
): Promise<PriceList | Refusal> {
  const list = new PriceList(currency, (position, field) => `items[${position}]${field && '.'}${field}`);
  const open = bytes.indexOf('[');
  const isList = open >= 0 && bytes.subarray(0, open).includes('{');
  let from = isList ? open : bytes.length;
  let position = 0;
  for (const cut of isList ? cutsOfList(bytes, open) : []) {
    const values = parse(Buffer.from('['), bytes.subarray(from + 1, cut), Buffer.from(']')) as unknown[] | Refusal;
    if (values instanceof Refusal) return values;
    if (values.length === 0 && position > 0) return invalidField('items', 'The list ends with a comma.');
    for (const value of values) if (!list.isHopeless) list.add(value, position++);
    if (list.isHopeless) return list;
    from = cut;
    onProgress(cut);
    await setImmediate();
  }

  const emptied = isList ? parse(bytes.subarray(0, open + 1), bytes.subarray(from)) : parse(bytes);
  const envelope = emptied instanceof Refusal ? emptied : validate(catalogUpload, emptied);
  if (envelope instanceof Refusal) return envelope;
  return envelope.items.length > 0 ? invalidField('items', 'This is given twice.') : list;
}
