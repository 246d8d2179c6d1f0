import type { Context } from 'koa';
import type { Config } from '../kernel/config.ts';
import { sessionSeconds } from './sessions.ts';

/** `address` remembers who asked for a sign-in link, so that the same browser need not type it again. */
type CookieName = 'session' | 'address';

function fullName({ publicUrl }: Config, name: CookieName): string {
  return `${publicUrl.startsWith('https:') ? '__Host-' : ''}countersign_${name}`;
}

// Written by hand because Koa refuses a secure cookie behind a TLS proxy. "Strict" would be missing after a click
// from webmail.
export function setCookie(ctx: Context, config: Config, name: CookieName, value: string, seconds: number): void {
  const secure = config.publicUrl.startsWith('https:') ? '; Secure' : '';
  const pair = `${fullName(config, name)}=${Buffer.from(value).toString('base64url')}`;
  ctx.append('Set-Cookie', `${pair}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Lax${secure}`);
}

export function readCookie(ctx: Context, config: Config, name: CookieName): string {
  return Buffer.from(ctx.cookies.get(fullName(config, name)) ?? '', 'base64url').toString();
}

export function setSessionCookie(ctx: Context, config: Config, secret: string): void {
  setCookie(ctx, config, 'session', secret, sessionSeconds);
}
