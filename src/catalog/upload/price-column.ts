import { setImmediate } from 'node:timers/promises';
import { invalidField, type Refusal } from '../../kernel/refusal.ts';
import { type DecimalMark, parseAmount, provenDecimalMark } from '../../kernel/typed-amount.ts';
import type { ImportOptions } from '../../schemas/catalog.ts';

type OnPrice = (price: number | Refusal) => void;

const markNamed = { point: '.', comma: ',' } as const;
const pricesPerTurn = 2000;

/** Reads a file's prices. One such as 1,234 waits until the others have shown which decimal mark the file uses. */
export class PriceColumn {
  private readonly namedMark: DecimalMark | undefined;
  private readonly holdsMinorUnits: boolean;
  private readonly provenMarks = new Set<DecimalMark>();
  readonly waiting: [text: string, OnPrice][] = [];

  constructor(
    heading: string,
    private readonly currency: string,
    { decimalMark }: ImportOptions,
  ) {
    this.namedMark = decimalMark && markNamed[decimalMark];
    this.holdsMinorUnits = /minor|(?<!\p{L})(cents?|pence)\b/iu.test(heading);
  }

  read(text: string, onPrice: OnPrice): void {
    if (this.holdsMinorUnits) {
      onPrice(/^\d{1,15}$/.test(text) ? Number(text) : invalidField('', 'Give a whole number of minor units.'));
      return;
    }
    const mark = this.namedMark ?? provenDecimalMark(text, this.currency);
    if (mark) this.provenMarks.add(mark);
    if (!mark && /\d[.,]\d{3}(?!\d)/.test(text)) this.waiting.push([text, onPrice]);
    else onPrice(parseAmount(text, this.currency, { decimalMark: mark }));
  }

  /** Reads the prices that waited, for as long as `isWanted`. */
  async settle(isWanted: () => boolean): Promise<void> {
    const [decimalMark] = this.provenMarks.size === 1 ? this.provenMarks : [];
    for (const [position, [text, onPrice]] of this.waiting.entries()) {
      if (!isWanted()) break;
      onPrice(parseAmount(text, this.currency, { decimalMark }));
      if (position % pricesPerTurn === 0) await setImmediate();
    }
  }
}
