import type { PageQuery } from '../schemas/common.ts';
import type { ExportQuery } from '../schemas/decisions.ts';
import type { CreditResult, Transfer, WalletEntryView, WalletView } from '../schemas/wallet.ts';
import type { Bytes, CallOptions, Listing, Transport } from './transport.ts';

export class Wallet {
  constructor(private readonly http: Transport) {}

  get(options?: CallOptions): Promise<WalletView> {
    return this.http.json('GET', '/v1/wallet', options);
  }

  credit(credit: Transfer, options?: CallOptions): Promise<CreditResult> {
    return this.http.json('POST', '/v1/wallet/credits', { ...options, json: credit, repeatable: true });
  }

  entries(query?: Partial<PageQuery>, options?: CallOptions): Listing<WalletEntryView> {
    return this.http.list('/v1/wallet/entries', query, options);
  }

  exportEntries(query?: Partial<ExportQuery>, options?: CallOptions): Promise<Bytes> {
    return this.http.stream('/v1/wallet/entries/export', { ...options, query });
  }
}
