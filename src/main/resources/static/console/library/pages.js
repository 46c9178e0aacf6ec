// @ts-check
import { showTrialReplay } from '../submit/trial-replay.js';
import { showLibrary } from './library-view.js';
import { showStartForm } from './start-view.js';
import { showVersions } from './versions-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/library$/, tab: 'Library', show: showLibrary },
  { path: /^\/library\/([^/]+)$/, tab: 'Library', show: showStartForm },
  { path: /^\/library\/([^/]+)\/versions$/, tab: 'Library', show: showVersions },
  { path: /^\/library\/([^/]+)\/replay$/, tab: 'Library', show: showTrialReplay },
];
