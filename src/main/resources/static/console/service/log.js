import { parseJson } from '../lib/json.js';
import { lineBatches, patiently, request } from './api.js';

const MAX_LINES = 200_000;

/** Reads a mission's log. One that is too long to hold ends with a `truncated` line of the console's own. */
export async function readLog(id, parameters, signal) {
  const path = `missions/${id}/log?${new URLSearchParams(parameters)}`;
  const response = await patiently(() => request('GET', path, { signal }), signal);
  const lines = [];
  for await (const batch of lineBatches(response)) {
    batch.forEach(line => lines.push(parseJson(line)));
    const last = lines.at(-1);
    if (lines.length > MAX_LINES && last.type !== 'truncated') {
      const reason = 'The log goes on, and is shown in parts.';
      lines.push({ type: 'truncated', at: last.at, tick: last.tick, fromTick: last.tick, reason });
      break;
    }
  }
  return lines;
}
