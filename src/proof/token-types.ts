/** A test agent's tokens have kinds of their own, so they cannot pass for live ones. */
export type TokenKind = 'approval' | 'receipt' | 'checkpoint' | 'test-approval' | 'test-receipt';

/** The JWT's `typ` header. */
export function tokenType(kind: TokenKind): string {
  return `countersign-${kind}+jwt`;
}
