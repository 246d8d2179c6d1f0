import { randomBytes } from 'node:crypto';
import { addSeconds } from '../../kernel/time.ts';
import type { Services } from '../../services.ts';
import { sameSecret } from '../../signing/same-secret.ts';
import type { Challenge } from '../store.ts';

const challengeSeconds = 30 * 60;

/** Says whether the challenge that an authenticator signed is the one that was set. */
export type ChallengeCheck = (value: string) => Challenge | undefined;

/** It carries its own deadline and seal, so that showing the sign-in page stores nothing. */
export function newChallenge({ keyring, clock }: Services, purpose: string): string {
  const parts = [addSeconds(clock.now(), challengeSeconds), randomBytes(16).toString('hex')];
  return Buffer.from([...parts, keyring.derive('challenge', purpose, ...parts)].join(' ')).toString('base64url');
}

export function challengeFor({ keyring, clock }: Services, purpose: string): ChallengeCheck {
  return (value) => {
    const [expiresAt = '', nonce = '', seal = ''] = Buffer.from(value, 'base64url').toString().split(' ');
    const isOurs = sameSecret(seal, keyring.derive('challenge', purpose, expiresAt, nonce));
    return isOurs && expiresAt > clock.now() ? { value, expiresAt } : undefined;
  };
}
