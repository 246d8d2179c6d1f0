import type { Context } from 'koa';

/** A whole reply, encoded and not yet sent. */
export interface JsonReply {
  status: number;
  /** The refusal's, if it is one. */
  code: string | undefined;
  /** Names and values, in turn. */
  headers: string[];
  bytes: Buffer;
}

export function jsonReply(
  status: number,
  body: unknown,
  type = 'application/json; charset=utf-8',
  code?: string,
): JsonReply {
  const bytes = Buffer.from(JSON.stringify(body));
  return { status, code, headers: ['Content-Type', type, 'Content-Length', String(bytes.length)], bytes };
}

/** The envelope writes it, with all its headers in one call, which costs far less than setting each through Koa. */
export function sendReply(ctx: Context, reply: JsonReply): void {
  ctx.state.reply = reply;
  ctx.state.code = reply.code;
}
