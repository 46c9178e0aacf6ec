/** Resolves after a time, or at once when the signal aborts. */
export function sleep(millis, signal) {
  return new Promise(resolve => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, millis);
    signal?.addEventListener('abort', wake);
  });
}

/**
 * Returns a function that asks for a task to be run. Runs never overlap, requests in between are merged, and a slow
 * task rests for longer.
 */
export function throttled(task, restMillis, signal) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) {
      return;
    }
    busy = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      const began = performance.now();
      // A failed refresh leaves what was shown. The connection's banner tells of a service that is away.
      await task().catch(error => signal.aborted || console.warn(error));
      await sleep(Math.max(restMillis, Math.min(2 * (performance.now() - began), 3000)), signal);
    }
    busy = false;
  };
}

/** Calls a function at an interval while the page is visible. */
export function every(millis, action, signal) {
  const timer = setInterval(() => document.hidden || signal.aborted || action(), millis);
  signal.addEventListener('abort', () => clearInterval(timer));
}

/** Returns a function that has `draw` called once before the next frame, however often it is asked. */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (!asked) {
      asked = true;
      requestAnimationFrame(() => {
        asked = false;
        draw();
      });
    }
  };
}

/** Returns a function that gives a new signal and aborts the one before. They all abort with `signal`. */
export function latestOnly(signal) {
  let latest = new AbortController();
  return () => {
    latest.abort();
    latest = new AbortController();
    return AbortSignal.any([signal, latest.signal]);
  };
}
