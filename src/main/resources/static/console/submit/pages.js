// @ts-check
import { showSubmit } from './submit-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [
  { path: /^\/submit$/, tab: 'Submit', show: showSubmit },
];
