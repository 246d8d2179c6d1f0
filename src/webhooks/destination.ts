import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { inRanges } from '../kernel/address.ts';
import { invalidField, type Refusal } from '../kernel/refusal.ts';

const remedy = 'unless the operator lists it in COUNTERSIGN_WEBHOOK_ALLOWED_RANGES.';
const privateAddress = `Webhooks are not sent to a private address ${remedy}`;
const plainHttp = `Use https. Plain http is not sent to an address ${remedy}`;

/** Why an address may not be used. `range` is ipaddr's name for its kind, in which "unicast" means public. */
export function objectionTo(url: URL, address: string, range: string, allowedRanges: string[]): string | undefined {
  if (inRanges(address, allowedRanges)) return;
  if (range !== 'unicast') return privateAddress;
  return url.protocol === 'https:' ? undefined : plainHttp;
}

/** Says at once what can be told from the URL alone. The guard is the check on each connection, as names can move. */
export function refuseDestination(text: string, allowedRanges: string[]): Refusal | undefined {
  const url = new URL(text);
  const host = url.hostname === 'localhost' ? '127.0.0.1' : url.hostname.replace(/^\[|\]$/g, '');
  const mayBeAllowed = url.protocol === 'https:' || allowedRanges.length > 0;
  if (!isIP(host)) return mayBeAllowed ? undefined : invalidField('url', plainHttp);
  const objection = objectionTo(url, host, ipaddr.process(host).range(), allowedRanges);
  return objection ? invalidField('url', objection) : undefined;
}
