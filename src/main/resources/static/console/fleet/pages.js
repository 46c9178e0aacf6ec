// @ts-check
import { showAddRobot } from './add-view.js';
import { showRobots } from './robots-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/robots$/, tab: 'Robots', show: showRobots },
  { path: /^\/robots\/add$/, tab: 'Robots', show: showAddRobot },
];
