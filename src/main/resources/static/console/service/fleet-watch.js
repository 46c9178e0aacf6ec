// @ts-check
// What every page knows of the fleet. It is read again and again, also in a hidden tab, whose title counts what needs
// an operator. Each part is read by itself, so that a store that is down hides neither robots nor holds.
import { throttled } from '../lib/timing.js';
import { get } from './api.js';
import { follow } from './events.js';
import { readRobots } from './robots.js';

/** @import { Hold, MissionPage, Resource, Robot } from './types.js' */

const POLL_MILLIS = 2000;
const HIDDEN_POLL_MILLIS = 10_000;
const REST_MILLIS = 300;
const LATE_MILLIS = 4000;
/** A request may be stuck at a frozen replica while the next would reach another. */
const GIVE_UP_MILLIS = 12_000;
const RECENT_MILLIS = 3_600_000;
const MISSIONS = 200;

/**
 * The latest answer to one request. With a `problem` it may be out of date. `askedAt` is the `performance.now()` at
 * which the `value` was asked for.
 * @template T
 * @typedef {{ value: T | null, askedAt: number, problem: string | null }} Reading
 */

export class FleetWatch {
  #changes = new EventTarget();
  /** @type {(() => void)[]} */
  #refreshes = [];
  /**
   * The fleet hold that this tab has asked for in vain.
   * @type {{ reason: string, problem: string } | null}
   */
  failedHold = null;

  /** @param {AbortSignal} signal Aborts when the user signs out. */
  constructor(signal) {
    this.signal = signal;
    /** @type {Reading<{ hold: Hold | null, holds: Hold[], storeUp: boolean }>} */
    this.fleet = this.#read(signal => get('fleet', { signal }));
    /** @type {Reading<Robot[]>} */
    this.robots = this.#read(readRobots);
    /** @type {Reading<{ items: Resource[] }>} */
    this.resources = this.#read(signal => get('resources', { signal }));
    /** @type {Reading<MissionPage>} */
    this.waiting = this.#read(signal => get(`missions?waitingFor=operator,recovery&limit=${MISSIONS}`, { signal }));
    /** @type {Reading<MissionPage>} */
    this.failed = this.#read(signal => {
      const since = new Date(Date.now() - RECENT_MILLIS).toISOString();
      return get(`missions?state=FAILED&endedAfter=${since}&limit=${MISSIONS}`, { signal });
    });
    document.addEventListener('visibilitychange', () => this.refresh(), { signal });
    this.#poll();
  }

  get readings() {
    return [this.fleet, this.robots, this.resources, this.waiting, this.failed];
  }

  refresh() {
    this.#refreshes.forEach(refresh => refresh());
  }

  /** Has the listeners look again. */
  announce() {
    this.#changes.dispatchEvent(new Event('change'));
  }

  /**
   * Calls a listener now, and after each reading.
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  subscribe(listener, signal) {
    this.#changes.addEventListener('change', listener, { signal });
    listener();
  }

  /**
   * Reads at once after each of the fleet's events, for a view that shows the fleet.
   * @param {AbortSignal} signal
   */
  keepFresh(signal) {
    return follow('events', () => this.refresh(), signal);
  }

  #poll() {
    if (!this.signal.aborted) {
      this.refresh();
      setTimeout(() => this.#poll(), document.hidden ? HIDDEN_POLL_MILLIS : POLL_MILLIS);
    }
  }

  /**
   * @param {(signal: AbortSignal) => Promise<unknown>} ask
   * @returns {Reading<any>}
   */
  #read(ask) {
    /** @type {Reading<unknown>} */
    const reading = { value: null, askedAt: 0, problem: null };
    /** @param {Partial<Reading<unknown>>} news */
    const note = news => {
      if (!this.signal.aborted) {
        Object.assign(reading, news);
        this.announce();
      }
    };
    const load = async () => {
      const askedAt = performance.now();
      const late = { problem: 'The service does not answer.' };
      const timer = setTimeout(() => note(late), LATE_MILLIS);
      const signal = AbortSignal.any([this.signal, AbortSignal.timeout(GIVE_UP_MILLIS)]);
      const news = await ask(signal).then(
        value => ({ value, askedAt, problem: null }),
        error => (error.status ? { problem: error.message } : late),
      );
      clearTimeout(timer);
      note(news);
    };
    this.#refreshes.push(throttled(load, REST_MILLIS, this.signal));
    return reading;
  }
}
