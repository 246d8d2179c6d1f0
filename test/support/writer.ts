import { newOrigin } from '../../src/kernel/origin.ts';

/** Resolves once the writer is busy with a batch of its own, which lasts until the function that it gives is called. */
export function holdWriter({ services, accountId }) {
  return new Promise<() => void>((onHeld) => {
    void services.writer.run(newOrigin(accountId, 'system'), () => new Promise<void>((release) => onHeld(release)));
  });
}

/** Resolves once the method has been called this many more times. */
export function called(object, method: string, times: number) {
  const original = object[method].bind(object);
  return new Promise<void>((resolve) => {
    object[method] = (...given) => {
      if (--times === 0) resolve();
      return original(...given);
    };
  });
}
