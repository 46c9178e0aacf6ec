// @ts-check
import { showPlan } from './plan-view.js';
import { showPools } from './pools.js';
import { showResources } from './resources.js';
import { showSchedules } from './schedules.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/site$/, tab: 'Site', show: showPlan },
  { path: /^\/site\/pools$/, tab: 'Site', show: showPools },
  { path: /^\/site\/resources$/, tab: 'Site', show: showResources },
  { path: /^\/site\/schedules$/, tab: 'Site', show: showSchedules },
];
