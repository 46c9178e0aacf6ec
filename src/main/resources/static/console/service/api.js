import { parseJson } from '../lib/json.js';
import { sleep } from '../lib/timing.js';
import { reconnected } from './connection.js';
import { session } from './session.js';

const ANSWER_MILLIS = 30_000;
const RETRY_MILLIS = 1000;

/** A request that failed. `status` is 0 if no answer came. */
export class Problem extends Error {
  constructor(status, message, diagnostics) {
    super(message);
    this.status = status;
    this.diagnostics = diagnostics;
  }

  get isPassing() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

/**
 * @typedef {{ body?: unknown, headers?: Record<string, string>, signal?: AbortSignal, token?: string | null }} Options
 */

/**
 * Sends a request, and resolves to its response if that is a success. Paths are relative to the console's page.
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 */
export async function request(method, path, { body, headers = {}, signal, token = session.token } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), ANSWER_MILLIS);
  let response;
  try {
    response = await fetch(path, {
      method,
      cache: 'no-store',
      body: isJson ? JSON.stringify(body) : body,
      signal: AbortSignal.any(signal ? [signal, silence.signal] : [silence.signal]),
      headers: {
        ...(isJson && { 'Content-Type': 'application/json' }),
        ...(token && { Authorization: `Bearer ${token}` }),
        ...headers,
      },
    });
  } catch {
    signal?.throwIfAborted();
    reconnected();
    const doubt = method === 'GET' ? '' : ' The request may or may not have taken effect.';
    throw new Problem(0, `The service did not answer.${doubt}`);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) {
    throw await problemOf(response, token);
  }
  return response;
}

async function problemOf(response, token) {
  const { detail, diagnostics } = await response.json().catch(() => ({}));
  if (response.status === 401 && token === session.token) {
    session.signOut(token && detail);
  } else if (response.status >= 500 && !detail) {
    // A proxy has answered in the service's place.
    reconnected();
  }
  return new Problem(response.status, detail ?? `The service answered with status ${response.status}.`, diagnostics);
}

export async function send(method, path, options) {
  return parseJson(await (await request(method, path, options)).text());
}

export const get = (path, options) => send('GET', path, options);

/**
 * The path of a named thing, such as a robot. A browser would resolve a name of dots to another path.
 * @param {string} collection
 * @param {string} name
 */
export function pathOf(collection, name) {
  if (/^\.{0,2}$/.test(name)) {
    throw new Error(`“${name}” cannot be a name.`);
  }
  return `${collection}/${encodeURIComponent(name)}`;
}

export const newIdempotencyKey = () => `console-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;

/** Repeats a reading request until the service has answered it. */
export async function patiently(ask, signal) {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!error.isPassing) {
        throw error;
      }
      await sleep(RETRY_MILLIS, signal);
      signal.throwIfAborted();
    }
  }
}

/** Yields a response's lines in batches, as they arrive. */
export async function* lineBatches(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const lines = piece.value.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop();
      yield lines;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Reads a path as soon as the service answers. */
export const getPatiently = (path, signal) => patiently(() => get(path, { signal }), signal);

/** Resolves to undefined if there is no such thing. */
export function getIfThere(path, options) {
  return get(path, options).catch(error => (error.status === 404 ? undefined : Promise.reject(error)));
}
