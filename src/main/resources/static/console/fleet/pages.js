// @ts-check
import { showAddRobot, showEditRobot } from './form-view.js';
import { showRobots } from './robots-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/robots$/, tab: 'Robots', show: showRobots },
  { path: /^\/robots\/add$/, tab: 'Robots', show: showAddRobot },
  { path: /^\/robots\/([^/]+)\/edit$/, tab: 'Robots', show: showEditRobot },
];
