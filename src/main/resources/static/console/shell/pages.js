// @ts-check
import { pages as fleet } from '../fleet/pages.js';
import { pages as library } from '../library/pages.js';
import { pages as mission } from '../mission/pages.js';
import { pages as now } from '../now/pages.js';
import { pages as search } from '../search/pages.js';
import { pages as site } from '../site/pages.js';
import { pages as submit } from '../submit/pages.js';

/**
 * What a view is shown with. Its streams, timers and listeners end with `signal`.
 * @typedef {object} Visit
 * @property {HTMLElement} root
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal
 * @property {string} id
 * @property {import('../service/fleet-watch.js').FleetWatch} watch
 */

/**
 * An address of the console. The first group of `path` is the visit's `id`, and `tab` names its tab in the bar.
 * @typedef {{ path: RegExp, tab: string, show: (visit: Visit) => unknown }} Page
 */

/** @type {Page[]} */
export const PAGES = [...now, ...fleet, ...search, ...mission, ...site, ...library, ...submit];
