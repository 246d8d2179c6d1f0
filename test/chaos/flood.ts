import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

export type Answers = Record<string, number>;

export const cutOff = 'cut off';

export function head(method: string, path: string, key: string, bytes: number) {
  return `${method} ${path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${key}\r\nContent-Length: ${bytes}\r\n\r\n`;
}

/** Bare sockets that count the statuses they are sent. A real client would be slower than the server under test. */
export async function openSockets(port: number, count: number) {
  const answers: Answers = {};
  const tally = { answers, answered: 0, closed: 0, onAnswer: (_socket) => {} };
  const sockets = [];
  while (sockets.length < count) {
    const socket = connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
    let tail = '';
    socket.on('data', (text) => {
      for (const [, status] of (tail + text).matchAll(/HTTP\/1\.1 (\d{3})/g)) {
        answers[status] = (answers[status] ?? 0) + 1;
        tally.answered++;
        tally.onAnswer(socket);
      }
      tail = (tail + text).slice(-11);
    });
    socket.on('error', () => {}).on('close', () => tally.closed++);
    sockets.push(socket);
    if (sockets.length % 200 === 0 || sockets.length === count) await once(socket, 'connect');
  }

  /** Waits until the condition holds, or two minutes have passed, and then hangs up. */
  async function finish(isDone: () => boolean) {
    for (let waits = 0; waits < 6000 && !isDone(); waits++) await delay(20);
    const result = isDone() ? { ...answers } : { ...answers, unanswered: 1 };
    for (const socket of sockets) socket.destroy();
    return result as Answers;
  }
  return Object.assign(tally, { sockets, finish });
}

/** Each connection sends its next request when the last is answered. */
export async function keepBusy(port: number, connections: number, seconds: number, next: () => string) {
  const flood = await openSockets(port, connections);
  let sent = 0;
  flood.onAnswer = (socket) => {
    sent++;
    socket.write(next());
  };
  flood.sockets.forEach(flood.onAnswer);
  await delay(seconds * 1000);
  flood.onAnswer = () => {};
  return flood.finish(() => flood.answered === sent);
}

/** Requests fall due at a fixed rate, however slow the answers are. Each goes out as soon as a connection is free. */
export async function offer(port: number, connections: number, seconds: number, perSecond: number, next: () => string) {
  const flood = await openSockets(port, connections);
  const free = [...flood.sockets];
  flood.onAnswer = (socket) => free.push(socket);
  const total = Math.round(seconds * perSecond);
  const started = performance.now();
  for (let sent = 0; sent < total && flood.closed === 0; await delay(5)) {
    const due = Math.min(total, ((performance.now() - started) / 1000) * perSecond);
    for (; sent < due && free.length > 0; sent++) free.pop().write(next());
  }
  return flood.finish(() => flood.answered === total);
}

/** Every connection sends many requests without waiting for an answer, until it has them all or is cut off. */
export async function pipeline(port: number, connections: number, depth: number, next: () => string) {
  const flood = await openSockets(port, connections);
  const answered = new Map(flood.sockets.map((socket) => [socket, 0]));
  flood.onAnswer = (socket) => answered.set(socket, answered.get(socket) + 1);
  for (const socket of flood.sockets) socket.write(Array.from({ length: depth }, () => next()).join(''));
  const answers = await flood.finish(() => flood.sockets.every((one) => one.closed || answered.get(one) === depth));
  const cut = flood.sockets.filter((socket) => answered.get(socket) < depth).length;
  return cut > 0 ? { ...answers, [cutOff]: cut } : answers;
}

/** Every connection sends the same bytes at once. */
export async function burst(port: number, connections: number, request: string) {
  const flood = await openSockets(port, connections);
  const bytes = Buffer.from(request);
  for (const socket of flood.sockets) socket.write(bytes);
  return flood.finish(() => flood.answered === connections);
}

/** Every connection starts a request and then adds a byte a second, until it is cut off. */
export async function trickle(port: number, connections: number, start: string) {
  const flood = await openSockets(port, connections);
  for (const socket of flood.sockets) socket.write(start);
  const drip = setInterval(() => flood.sockets.map((socket) => socket.writable && socket.write(' ')), 1000);
  return flood.finish(() => flood.closed === connections).finally(() => clearInterval(drip));
}
