import type { Context } from 'koa';
import type { Caller, KeyRole } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import { rateLimit } from './rate-limit.ts';

export type Identity = Omit<Caller, 'correlationId' | 'address'>;

export interface Authenticator {
  /** Whose key this was when it was last checked. It may have been revoked since. */
  recall(secret: string): Identity | undefined;
  check(secret: string): Promise<Identity | Refusal>;
  /** The agent's own allow-list of addresses. */
  checkAddress(caller: Caller): Promise<Refusal | undefined>;
}

/** Lets a key in, or says why not. */
export type Door = (ctx: Context, roles: KeyRole[], keyCheckedByWriter?: boolean) => Promise<Caller | Refusal>;

export function createDoor(authenticator: Authenticator, requestsPerSecond: number): Door {
  const limit = rateLimit(requestsPerSecond);

  return async (ctx, roles, keyCheckedByWriter = false) => {
    const { correlationId, address } = ctx.state;
    const secret = /^Bearer +(\S+)$/i.exec(ctx.get('authorization'))?.[1];
    if (!secret) return new Refusal('unauthorized', 'Send a key in the header "Authorization: Bearer <key>".');

    // An unknown key counts against its address, so guessing costs the database no more than one busy key does.
    const recalled = authenticator.recall(secret);
    const limited = await limit(recalled?.keyId ?? address);
    if (limited) return limited;
    const trusted = keyCheckedByWriter && recalled && roles.includes(recalled.role);
    const identity = trusted ? recalled : await authenticator.check(secret);
    if (identity instanceof Refusal) return identity;
    if (!recalled) await limit(identity.keyId);

    const caller: Caller = { correlationId, address, ...identity };
    ctx.state.accountId = caller.accountId;
    ctx.state.actor = caller.actor;
    if (!roles.includes(caller.role)) {
      return new Refusal(
        'forbidden',
        `This needs a key with the role ${roles.join(' or ')}; this key's role is ${caller.role}.`,
      );
    }
    return (keyCheckedByWriter ? undefined : await authenticator.checkAddress(caller)) ?? caller;
  };
}
