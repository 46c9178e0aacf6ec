// @ts-check
import { showList } from './list-view.js';
import { showStatistics } from './statistics-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/missions$/, tab: 'Missions', show: showList },
  { path: /^\/statistics$/, tab: 'Missions', show: showStatistics },
];
