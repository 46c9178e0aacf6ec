// @ts-check
// Reading the library's entries, and the header that an entry's views share.
import { h } from '../lib/dom.js';
import { clock } from '../lib/format.js';
import { get, pathOf, patiently } from '../service/api.js';
import { queryString } from '../shell/route.js';

/** @typedef {import('../submit/types.js').Version} Version */

/** @param {string} name */
export const entryPath = name => pathOf('trees', name);

/** @param {string} name */
export const entryAddress = name => `#/library/${encodeURIComponent(name)}`;

/**
 * @param {string} name
 * @param {string | number | null} version or null for the latest
 * @param {AbortSignal} signal
 * @returns {Promise<import('../submit/types.js').LibraryEntry>}
 */
export function readEntry(name, version, signal) {
  return patiently(() => get(`${entryPath(name)}${queryString({ version })}`, { signal }), signal);
}

/**
 * From the latest down.
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Version[]>}
 */
export async function readVersions(name, signal) {
  return (await patiently(() => get(`${entryPath(name)}/versions`, { signal }), signal)).items;
}

/** @param {Version} version */
export const savedText = ({ createdAt, createdBy }) => `${clock(createdAt)} by ${createdBy}`;

/**
 * @param {string} name
 * @param {Version} version the one that is shown, and that can be opened in the editor
 * @param {'Start' | 'Versions'} view
 */
export function entryHeader(name, version, view) {
  /** @type {(label: string, path: string) => HTMLElement} */
  const link = (label, path) =>
    h('a', { href: `${entryAddress(name)}${path}`, 'aria-current': label === view && 'page' }, label);
  return h(
    'header',
    { class: 'entry-top' },
    h(
      'div',
      { class: 'wrap' },
      h('h1', {}, name),
      h('p', { class: 'muted' }, `Version ${version.version}, saved ${savedText(version)}`),
    ),
    h('nav', { class: 'switch', 'aria-label': 'View' }, link('Start', ''), link('Versions', '/versions')),
    h(
      'a',
      { class: 'button', href: `#/submit${queryString({ tree: name, version: version.version })}` },
      'Open in the editor',
    ),
  );
}
