import type { IncomingMessage } from 'node:http';
import { inRanges } from '../kernel/address.ts';

/** Believes `X-Forwarded-For` from the right, one trusted proxy at a time, since a caller writes the rest. */
export function clientAddress(request: IncomingMessage, trustedProxies: readonly string[]): string {
  let address = request.socket.remoteAddress ?? '';
  if (trustedProxies.length === 0) return address;
  const forwarded = request.headers['x-forwarded-for']?.toString().split(',') ?? [];
  while (forwarded.length > 0 && inRanges(address, trustedProxies)) {
    // Some proxies add the port.
    address = (forwarded.pop() as string).trim().replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  }
  return address;
}
