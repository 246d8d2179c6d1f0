import type { ExportQuery } from '../schemas/decisions.ts';
import type {
  OrderRequest,
  OrdersQuery,
  OrderView,
  PlacedOrder,
  Quote,
  QuoteRequest,
  RefundResult,
} from '../schemas/orders.ts';
import type { Transfer } from '../schemas/wallet.ts';
import { type Approvals, askAndWait, type WaitOptions } from './approvals.ts';
import { type Bytes, type CallOptions, type Listing, path, type Transport } from './transport.ts';

export class Orders {
  constructor(
    private readonly http: Transport,
    private readonly approvals: Approvals,
  ) {}

  /** Throws `ApprovalRequiredError` when a person must decide. */
  create(order: OrderRequest, options?: CallOptions): Promise<PlacedOrder> {
    return this.http.json('POST', '/v1/orders', { ...options, json: order, repeatable: true });
  }

  /** Places the order, waiting for a person if one must decide. Throws if they say no or time runs out. */
  place(order: OrderRequest, options: WaitOptions = {}): Promise<PlacedOrder> {
    const send = (approvalId = order.approvalId): Promise<PlacedOrder> =>
      this.create({ ...order, approvalId }, { signal: options.signal });
    return askAndWait(this.approvals, send, options);
  }

  /** Prices an order and says what it would get. Nothing is stored and nobody is asked. */
  quote(order: QuoteRequest, options?: CallOptions): Promise<Quote> {
    return this.http.json('POST', '/v1/quotes', { ...options, json: order, repeatable: true });
  }

  list(query?: Partial<OrdersQuery>, options?: CallOptions): Listing<OrderView> {
    return this.http.list('/v1/orders', query, options);
  }

  export(query?: Partial<ExportQuery>, options?: CallOptions): Promise<Bytes> {
    return this.http.stream('/v1/orders/export', { ...options, query });
  }

  get(id: string, options?: CallOptions): Promise<OrderView> {
    return this.http.json('GET', path`/v1/orders/${id}`, options);
  }

  /** The signed receipt, a JWT. */
  async receipt(id: string, options?: CallOptions): Promise<string> {
    return (await this.http.json<{ receipt: string }>('GET', path`/v1/orders/${id}/receipt`, options)).receipt;
  }

  refund(id: string, refund: Transfer, options?: CallOptions): Promise<RefundResult> {
    return this.http.json('POST', path`/v1/orders/${id}/refunds`, { ...options, json: refund, repeatable: true });
  }
}
