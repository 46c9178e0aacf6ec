// @ts-check
import { get } from '../service/api.js';
import { readLog } from '../service/log.js';
import { MAX_EVENTS, toEvents } from './event-list.js';

/** How far back the first reading looks. It looks further only if it finds too little. */
const SPANS_IN_TICKS = [5000, 500_000];
/** An action takes up to four lines, and one or two rows. */
const MAX_LINES = 4 * MAX_EVENTS;

/** @typedef {{ type: string, tick: number, fromTick?: number }} Line */

/**
 * A mission's latest events. They come from its log and not from its stream, because only the log has their times, and
 * it has nothing that the store has not taken.
 */
export class PastEvents {
  /** @type {ReturnType<typeof toEvents>} */
  events = [];
  /** Whether the log has earlier events than these. */
  hasEarlier = false;
  isRead = false;
  /** Why the last reading failed. */
  problem = '';
  #id;
  /** @type {Line[]} */
  #lines = [];
  /** All lines of earlier ticks have been read. */
  #tick = 0;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
  }

  /**
   * Reads what is new. Resolves to false if another reading would find more.
   * @param {AbortSignal} signal
   */
  async read(signal) {
    try {
      const isAtEnd = await this.#readOn(signal);
      this.problem = '';
      return isAtEnd;
    } catch (/** @type {any} */ error) {
      this.problem = error.message;
      return !error.isPassing;
    }
  }

  /** @param {AbortSignal} signal */
  async #readOn(signal) {
    const { toTick } = await get(`missions/${this.#id}/record`, { signal });
    // After a crash a mission can be some ticks behind what was read.
    const starts = this.isRead ? [Math.min(this.#tick, toTick)] : SPANS_IN_TICKS.map(span => toTick - span);
    let [from, fresh] = [0, /** @type {Line[]} */ ([])];
    for (const start of starts) {
      from = Math.max(0, start);
      fresh = await readLog(this.#id, { fromTick: from, types: 'action,state,command' }, signal);
      if (from === 0 || fresh.length > MAX_LINES) {
        break;
      }
    }
    const goesOnAt = fresh.at(-1)?.fromTick;
    const lines = [
      ...this.#lines.filter(line => line.tick < from),
      ...fresh.filter(line => line.tick >= from && line.fromTick === undefined),
    ];
    this.#lines = lines.slice(-MAX_LINES);
    this.#tick = goesOnAt ?? toTick;
    const events = toEvents(this.#lines);
    this.events = events.slice(-MAX_EVENTS);
    this.hasEarlier = this.#lines[0]?.type !== 'mission' || events.length > MAX_EVENTS;
    this.isRead = true;
    return goesOnAt === undefined;
  }
}
