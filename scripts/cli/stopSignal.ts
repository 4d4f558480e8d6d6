// Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
const ECHO_MS = 1000;
const STOP_LIMIT_MS = 20_000;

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

/** The same for a cluster's worker, whose orderly end needs services that may not answer. It is as safe as a crash. */
export function stopSignalWithLimit(onGivingUp: () => void): AbortSignal {
  const isFirst = controller === undefined;
  const signal = stopSignal();
  const giveUp = (): never => (onGivingUp(), process.exit(130));
  if (isFirst) signal.addEventListener('abort', () => setTimeout(giveUp, STOP_LIMIT_MS).unref());
  return signal;
}
