import { invalidField, type Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';

const [quote, backslash, comma, openArray, closeArray, openObject, closeObject] = Buffer.from('"\\,[]{}');

// The shortest catalog item has four parts in 42 bytes, and only a catalog may pass the usual size of a body.
const bytesPerPart = 10;

/** Measures JSON as it arrives. Once parsed, a body of brackets takes up twenty times its size, or more. */
export class JsonGauge {
  /** Objects, arrays and commas: about one for each value. */
  parts = 0;
  private bytes = 0;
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
        if (++this.depth > sizes.jsonDepth)
          return invalidField('', `JSON may be ${sizes.jsonDepth} levels deep at most.`);
      }
    }
    this.bytes += chunk.length;
    if (this.parts > sizes.jsonBodyBytes + this.bytes / bytesPerPart) {
      return invalidField('', 'The body holds more JSON values than a valid one of its size can.', 'too_large');
    }
  }
}
