import { type Jwks, publicKeysOf, verifyToken } from '../proof/verify-token.ts';
import type { OrderView, Purchase } from '../schemas/orders.ts';
import { VerificationError } from './errors.ts';
import type { CallOptions, Transport } from './transport.ts';

export interface Receipt
  extends Purchase,
    Pick<OrderView, 'reference' | 'totalMinor' | 'currency' | 'digest' | 'approvalId' | 'funding'> {
  accountId: string;
  orderId: string;
  /** The agent's id. */
  sub: string;
  /** When the order was placed, in seconds since 1970. */
  iat: number;
}

export interface ExpectedReceipt {
  /** One server signs for all of its accounts, so a good signature alone does not make an order yours. */
  accountId: string;
  /** Accept only a test agent's receipts, in place of only live ones. */
  test?: boolean;
}

/** Checks a receipt offline. Gives what it says, or throws `VerificationError`. */
export function verifyReceipt(token: string, { jwks, accountId, test }: ExpectedReceipt & { jwks: Jwks }): Receipt {
  const claims = verifyToken(publicKeysOf(jwks), test ? 'test-receipt' : 'receipt', token) as Receipt | undefined;
  if (!claims) throw new VerificationError(`This is not a ${test ? 'test' : 'live'} receipt signed by these keys.`);
  if (claims.accountId !== accountId) throw new VerificationError("This receipt is for another account's order.");
  return claims;
}

export class Receipts {
  constructor(private readonly http: Transport) {}

  /** The public keys of receipts, approvals and checkpoints, past ones included. */
  jwks(options?: CallOptions): Promise<Jwks> {
    return this.http.json('GET', '/.well-known/jwks.json', options);
  }

  /** `verifyReceipt` with the server's keys as they are now. */
  async verify(token: string, { signal, ...expected }: ExpectedReceipt & CallOptions): Promise<Receipt> {
    return verifyReceipt(token, { ...expected, jwks: await this.jwks({ signal }) });
  }
}
