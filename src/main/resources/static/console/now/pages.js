// @ts-check
import { showNow } from './now-view.js';

/** @type {import('../shell/pages.js').Page[]} */
export const pages = [{ path: /^\/$/, tab: 'Now', show: showNow }];
