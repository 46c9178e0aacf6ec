// @ts-check
import { showFleet } from './fleet-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/$/, tab: 'Now', show: showFleet },
  { path: /^\/missions$/, tab: 'Missions', show: showFleet },
];
