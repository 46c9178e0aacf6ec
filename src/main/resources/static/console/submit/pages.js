// @ts-check
import { showSubmit } from './submit-view.js';
import { showTrialReplay } from './trial-replay.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/submit$/, tab: 'Submit', show: showSubmit },
  { path: /^\/submit\/replay$/, tab: 'Submit', show: showTrialReplay },
];
