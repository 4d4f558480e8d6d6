// Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
const ECHO_MS = 1000;

let controller: AbortController | undefined;

export function stopSignal(): AbortSignal {
  if (controller) return controller.signal;
  const stop = (controller = new AbortController());
  let stoppedAt = Infinity;
  const onSignal = (): void => {
    if (performance.now() - stoppedAt > ECHO_MS) process.exit(130);
    stoppedAt = Math.min(stoppedAt, performance.now());
    stop.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return stop.signal;
}
