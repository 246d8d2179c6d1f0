import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

export function isAddressRange(text: string): boolean {
  const [address = ''] = text.split('/');
  // ipaddr also reads "10.1" and octal, which nobody means in an allow-list.
  const plain = ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address);
  return plain && (address === text || ipaddr.isValidCIDR(text));
}

function parseRange(text: string): Range {
  const [address = '', prefix] = text.split('/');
  const written = ipaddr.parse(address);
  const bits = prefix === undefined ? written.toByteArray().length * 8 : Number(prefix);
  const plain = ipaddr.process(address);
  return plain.kind() === written.kind() || bits < 96 ? [written, bits] : [plain, bits - 96];
}

// Parsing is slow beside an order, and the same few addresses come again and again.
const verdicts = new LRUCache<string, boolean>({ max: 10_000 });

function inRange(address: string, range: string): boolean {
  const question = `${address} ${range}`;
  let verdict = verdicts.get(question);
  if (verdict === undefined) {
    const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : undefined;
    const [network, bits] = parseRange(range);
    verdict = parsed?.kind() === network.kind() && parsed.match(network, bits);
    verdicts.set(question, verdict);
  }
  return verdict;
}

/** `::ffff:192.0.2.1`, which a dual-stack socket reports, counts as the IPv4 address. */
export function inRanges(address: string, ranges: readonly string[]): boolean {
  return ranges.some((range) => inRange(address, range));
}

export function isLoopbackHost(hostname: string): boolean {
  return hostname === 'localhost' || inRanges(hostname.replace(/^\[|\]$/g, ''), ['127.0.0.0/8', '::1']);
}
