// @ts-check
import { showReplay } from '../replay/replay-view.js';
import { showMission } from './mission-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/missions\/([\w-]+)$/, tab: 'Missions', show: showMission },
  { path: /^\/missions\/([\w-]+)\/replay$/, tab: 'Missions', show: showReplay },
];
