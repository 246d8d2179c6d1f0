import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { useAgent } from 'request-filtering-agent';
import { shorten } from '../kernel/visible-text.ts';
import { objectionTo } from './destination.ts';

export interface Connection extends Disposable {
  /** Gives what went wrong, or undefined once the endpoint has answered 2xx. */
  post(headers: Record<string, string>, body: string): Promise<string | undefined>;
}

export interface ConnectionSettings {
  allowedRanges: string[];
  timeoutMs: number;
  stopping: AbortSignal;
}

// Where a name has several addresses, the error of all of them together has a code and no message.
function describeError({ message, code }: NodeJS.ErrnoException): string {
  return shorten(message || String(code), 300).replaceAll('\0', '');
}

/** One socket to an endpoint. `fetch` is no use here: it ignores the agent that checks the address. */
export function connect(address: string, { allowedRanges, timeoutMs, stopping }: ConnectionSettings): Connection {
  const url = new URL(address);
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const agent = useAgent(url.href, {
    keepAlive: true,
    maxSockets: 1,
    // The filter decides instead. It sees the very address that is about to be used.
    allowPrivateIPAddress: true,
    filter(ip, { range }) {
      const objection = objectionTo(url, ip, range, allowedRanges);
      if (objection) throw new Error(objection);
      return true;
    },
  });

  return {
    async post(headers, body) {
      const request = send(url, {
        method: 'POST',
        agent,
        signal: stopping,
        headers: { ...headers, 'content-type': 'application/json', 'user-agent': 'Countersign' },
      });
      const timer = setTimeout(() => request.destroy(new Error(`No answer within ${timeoutMs / 1000} s.`)), timeoutMs);
      // The status is the whole answer, so a fault in the body that follows it does not matter.
      request.on('error', () => {}).once('close', () => clearTimeout(timer));
      try {
        const [response] = (await once(request.end(body), 'response')) as [IncomingMessage];
        const { statusCode: status = 0 } = response.resume();
        if (status >= 200 && status < 300) return undefined;
        return `The endpoint answered ${status}.${response.headers.location ? ' Redirects are not followed.' : ''}`;
      } catch (error) {
        return describeError(error as Error);
      }
    },
    [Symbol.dispose]: () => agent.destroy(),
  };
}
