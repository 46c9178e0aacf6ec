// @ts-check
import { showFleet } from './fleet-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/$/, tab: 'Fleet', show: showFleet },
];
