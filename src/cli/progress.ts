export interface Progress {
  /** Cheap enough to call for every row. With a total, it shows a percentage. */
  update(done: number, total?: number): void;
  /** Clears the line. Call it before printing the result. */
  finish(): void;
}

/** Reports on stderr, so that stdout stays clean for a pipe. Work that is over at once shows nothing. */
export function progress(label: string, unit = ''): Progress {
  const { stderr } = process;
  const everyMs = stderr.isTTY ? 200 : 2000;
  let shownAt = performance.now();
  let isOnScreen = false;
  return {
    update(done, total) {
      if (performance.now() - shownAt < everyMs) return;
      shownAt = performance.now();
      const amount = total ? `${Math.floor((100 * done) / total)}%` : `${done.toLocaleString('en-US')} ${unit}`;
      stderr.write(stderr.isTTY ? `\r\x1b[K${label}: ${amount}` : `${label}: ${amount}\n`);
      isOnScreen = stderr.isTTY;
    },
    finish() {
      if (isOnScreen) stderr.write('\r\x1b[K');
      isOnScreen = false;
    },
  };
}
