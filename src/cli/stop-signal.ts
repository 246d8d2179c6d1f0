/** Aborts on SIGTERM or Ctrl-C. It keeps listening, since npm passes on a Ctrl-C that the terminal has already sent. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => controller.abort());
  return controller.signal;
}
