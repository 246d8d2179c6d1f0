/** Start one before reading, so that a change between the read and the wait is not missed. */
export interface Watch extends Disposable {
  /** Resolves on news or after the timeout; false means that the server is stopping or the caller has gone. */
  changed(timeoutMs: number): Promise<boolean>;
}

// Every watch has this topic, so that one with no other still hears `close`.
const anyTopic = '*';

/** Wakes whoever waits on a topic, such as an approval's id. A wake carries no data: the waiter reads again. */
export class Signals {
  private readonly listeners = new Map<string, Set<() => void>>();
  private closed = false;

  wake(topics: Iterable<string>): void {
    for (const topic of topics) {
      for (const listener of this.listeners.get(topic) ?? []) listener();
    }
  }

  wakeAll(): void {
    this.wake([anyTopic]);
  }

  /** Ends every wait, so that long polls and streams do not hold up a shutdown. */
  close(): void {
    this.closed = true;
    this.wakeAll();
  }

  watch(ownTopics: string[], abort?: AbortSignal): Watch {
    const topics = [anyTopic, ...ownTopics];
    let hasNews = false;
    let release = (): void => {};
    const listener = (): void => {
      hasNews = true;
      release();
    };
    for (const topic of topics) this.listeners.set(topic, (this.listeners.get(topic) ?? new Set()).add(listener));
    abort?.addEventListener('abort', listener);
    const isLive = (): boolean => !this.closed && !abort?.aborted;

    return {
      async changed(timeoutMs) {
        if (!hasNews && isLive()) {
          await new Promise<void>((resolve) => {
            const timer = setTimeout(resolve, timeoutMs);
            release = () => {
              clearTimeout(timer);
              resolve();
            };
          });
        }
        hasNews = false;
        return isLive();
      },
      [Symbol.dispose]: () => {
        abort?.removeEventListener('abort', listener);
        for (const topic of topics) {
          this.listeners.get(topic)?.delete(listener);
          if (this.listeners.get(topic)?.size === 0) this.listeners.delete(topic);
        }
      },
    };
  }
}
