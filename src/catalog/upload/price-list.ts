import { formatMoney } from '../../kernel/money.ts';
import { type FieldError, invalidField, invalidFields, Refusal } from '../../kernel/refusal.ts';
import { validate } from '../../kernel/validate.ts';
import { type CatalogItem, catalogItem } from '../../schemas/catalog.ts';

/** An import holds the write lock while it is stored, which this bounds. */
export const mostItems = 1_000_000;
const mostErrors = 100;

export function tooManyItems(): Refusal {
  const message = `One upload may hold ${mostItems.toLocaleString('en-US')} items at most. Split the list.`;
  return invalidField('', message, 'too_large');
}

/** Names a field of the item at a place in the upload, such as `items[2].sku` or `row 7, column C (Price)`. */
export type PathOf = (place: number, field: string) => string;

/** The items of one upload as they are read, each SKU once, and what was wrong with the rest. */
export class PriceList {
  readonly errors: FieldError[] = [];
  readonly skippedPlaces: number[] = [];
  skipped = 0;
  // Columns take about half the memory of an object for each item.
  private readonly positions = new Map<string, number>();
  private readonly names: string[] = [];
  private readonly prices: number[] = [];
  private readonly places: number[] = [];

  constructor(
    private readonly currency: string,
    private readonly pathOf: PathOf,
  ) {}

  get size(): number {
    return this.positions.size;
  }

  /** True once reading further would tell the sender nothing more. */
  get isHopeless(): boolean {
    return this.errors.length >= mostErrors || this.size > mostItems;
  }

  add(fields: unknown, place: number): void {
    const item = validate(catalogItem, fields);
    if (item instanceof Refusal) {
      for (const { path, message } of item.errors) this.fault(place, path, message);
      return;
    }
    const { sku, name, unitPriceMinor } = item;
    const earlier = this.positions.get(sku);
    if (earlier === undefined) {
      this.positions.set(sku, this.names.length);
      this.names.push(name);
      this.prices.push(unitPriceMinor);
      this.places.push(place);
    } else if (this.prices[earlier] === unitPriceMinor) {
      this.skip(place);
    } else {
      const [here, there] = [unitPriceMinor, this.prices[earlier] as number].map((n) => formatMoney(n, this.currency));
      const other = this.pathOf(this.places[earlier] as number, 'unitPriceMinor');
      this.fault(place, 'unitPriceMinor', `SKU ${JSON.stringify(sku)} costs ${here} here and ${there} at ${other}.`);
    }
  }

  skip(place: number): void {
    if (this.skipped++ < mostErrors) this.skippedPlaces.push(place);
  }

  fault(place: number, field: string, message: string): void {
    this.errors.push({ path: this.pathOf(place, field), message });
  }

  refusal(): Refusal | undefined {
    if (this.size > mostItems) return tooManyItems();
    return this.errors.length > 0 ? invalidFields(this.errors) : undefined;
  }

  skus(): string[] {
    return [...this.positions.keys()];
  }

  item(sku: string): CatalogItem {
    const at = this.positions.get(sku) as number;
    return { sku, name: this.names[at] as string, unitPriceMinor: this.prices[at] as number };
  }
}
