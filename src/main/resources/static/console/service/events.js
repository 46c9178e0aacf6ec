import { parseJson } from '../lib/json.js';
import { sleep } from '../lib/timing.js';
import { lineBatches, request } from './api.js';
import { reconnected } from './connection.js';

/** The service writes at least a comment every ten seconds. */
const SILENCE_MILLIS = 25_000;
const RETRY_MILLIS = 1000;

/**
 * Follows server-sent events until the signal aborts or the stream is over, and resumes after any break. It uses fetch,
 * because EventSource cannot send a token. A hidden tab hangs up, because a browser has only six connections to a host.
 */
export async function follow(path, onEvent, signal) {
  const position = {};
  while (!signal.aborted) {
    await visible(signal);
    const attempt = new AbortController();
    const either = AbortSignal.any([signal, attempt.signal]);
    document.addEventListener('visibilitychange', () => attempt.abort(), { signal: either });
    try {
      const headers = { Accept: 'text/event-stream', ...(position.id && { 'Last-Event-ID': position.id }) };
      const response = await request('GET', path, { headers, signal: either });
      if (response.status === 204) {
        return;
      }
      await read(response, position, onEvent, attempt);
      await sleep(RETRY_MILLIS, signal);
    } catch (error) {
      if (error.status && !error.isPassing) {
        throw error;
      }
      if (!signal.aborted && !document.hidden) {
        await reconnected();
      }
    } finally {
      attempt.abort();
    }
  }
}

async function read(response, position, onEvent, attempt) {
  const watch = () => setTimeout(() => attempt.abort(), SILENCE_MILLIS);
  let watchdog = watch();
  let event = {};
  for await (const lines of lineBatches(response)) {
    clearTimeout(watchdog);
    watchdog = watch();
    for (const line of lines) {
      const colon = line.indexOf(':');
      if (colon > 0) {
        event[line.slice(0, colon)] = line.slice(colon + 1).trim();
      } else if (line === '' && event.data) {
        position.id = event.id;
        onEvent(event.event, parseJson(event.data));
        event = {};
      }
    }
  }
  clearTimeout(watchdog);
}

function visible(signal) {
  return (
    document.hidden &&
    new Promise(resolve => document.addEventListener('visibilitychange', resolve, { once: true, signal }))
  );
}
