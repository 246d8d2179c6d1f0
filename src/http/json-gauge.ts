import { invalidField, type Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';

const [quote, backslash, comma, openArray, closeArray, openObject, closeObject] = Buffer.from('"\\,[]{}');

/** Measures JSON as it arrives. Once parsed, a body of brackets takes up twenty times its size, or more. */
export class JsonGauge {
  /** Objects, arrays and commas: about one for each value. */
  parts = 0;
  private containers = 0;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  add(chunk: Buffer): Refusal | undefined {
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (this.isInString) {
        this.isInString = this.isEscaped || byte !== quote;
        this.isEscaped = !this.isEscaped && byte === backslash;
      } else if (byte === quote) {
        this.isInString = true;
      } else if (byte === comma) {
        this.parts++;
      } else if (byte === closeArray || byte === closeObject) {
        this.depth--;
      } else if (byte === openArray || byte === openObject) {
        this.parts++;
        this.containers++;
        if (++this.depth > sizes.jsonDepth)
          return invalidField('', `JSON may be ${sizes.jsonDepth} levels deep at most.`);
      }
    }
    if (this.containers > sizes.jsonContainers) {
      return invalidField(
        '',
        `JSON may hold ${sizes.jsonContainers.toLocaleString('en-US')} objects and arrays at most.`,
        'too_large',
      );
    }
  }
}
