import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';

/** The lines of a file in the Online Retail data set's layout, cancellations included. */
export function invoiceLines(file: string) {
  return parse<any>(readFileSync(file), { columns: true, bom: true }).map((row) => ({
    invoice: row.InvoiceNo as string,
    sku: row.StockCode as string,
    description: (row.Description.trim() || row.StockCode) as string,
    unitPriceMinor: Math.round(Number(row.UnitPrice) * 100),
    quantity: Number(row.Quantity),
  }));
}
