import { parseJson } from '../lib/json.js';
import { lineBatches, patiently, request } from './api.js';

/** Reads a mission's log from a tick on. After about `limit` lines it ends with a `truncated` line of its own. */
export async function readLog(id, fromTick, limit, signal) {
  const response = await patiently(() => request('GET', `missions/${id}/log?fromTick=${fromTick}`, { signal }), signal);
  const lines = [];
  for await (const batch of lineBatches(response)) {
    batch.forEach(line => lines.push(parseJson(line)));
    const last = lines.at(-1);
    if (lines.length > limit && last.type !== 'truncated') {
      const reason = 'The log goes on, and is shown in parts.';
      lines.push({ type: 'truncated', at: last.at, tick: last.tick, fromTick: last.tick, reason });
      break;
    }
  }
  return lines;
}
