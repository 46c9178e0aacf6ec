// @ts-check
import { pages as fleet } from '../fleet/pages.js';
import { pages as mission } from '../mission/pages.js';
import { pages as site } from '../site/pages.js';
import { pages as submit } from '../submit/pages.js';

/**
 * What a view is shown with. Its streams, timers and listeners end with `signal`.
 * @typedef {{ root: HTMLElement, query: URLSearchParams, signal: AbortSignal, id: string }} Visit
 */

/**
 * An address of the console. The first group of `path` is the visit's `id`, and `tab` names its tab in the bar.
 * @typedef {{ path: RegExp, tab: string, show: (visit: Visit) => unknown }} Page
 */

/** @type {Page[]} */
export const PAGES = [...fleet, ...mission, ...site, ...submit];
