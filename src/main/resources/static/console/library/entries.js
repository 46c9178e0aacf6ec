// @ts-check
// Reading the library's entries, and the header that an entry's views share.
import { viewSwitch } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { clock } from '../lib/format.js';
import { every, throttled } from '../lib/timing.js';
import { getPatiently, pathOf } from '../service/api.js';
import { queryString } from '../shell/route.js';

/** @typedef {import('../submit/types.js').Version} Version */

const POLL_MILLIS = 2000;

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
  return getPatiently(`${entryPath(name)}${queryString({ version })}`, signal);
}

/**
 * From the latest down.
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Version[]>}
 */
export async function readVersions(name, signal) {
  return (await getPatiently(`${entryPath(name)}/versions`, signal)).items;
}

/**
 * No event tells of the library, so its lists are read again and again. `onChange` gets one that differs from the last.
 * @template Item
 * @param {Item[]} shown
 * @param {() => Promise<Item[]>} read
 * @param {(items: Item[]) => void} onChange
 * @param {AbortSignal} signal
 */
export function followList(shown, read, onChange, signal) {
  let last = JSON.stringify(shown);
  async function look() {
    const items = await read();
    if (JSON.stringify(items) !== last) {
      last = JSON.stringify(items);
      onChange(items);
    }
  }
  every(POLL_MILLIS, throttled(look, 0, signal), signal);
}

/** @param {Version} version */
export const savedText = ({ createdAt, createdBy }) => `${clock(createdAt)} by ${createdBy}`;

/**
 * @param {string} name
 * @param {Version} version the one that is shown, and that can be opened in the editor
 * @param {'Start' | 'Versions'} view
 */
export function entryHeader(name, version, view) {
  const address = entryAddress(name);
  return h(
    'header',
    { class: 'top entry-top' },
    h(
      'div',
      { class: 'wrap' },
      h('h1', {}, name),
      h('p', { class: 'muted' }, `Version ${version.version}, saved ${savedText(version)}`),
    ),
    viewSwitch('View', { Start: address, Versions: `${address}/versions` }, view),
    h(
      'a',
      { class: 'button', href: `#/submit${queryString({ tree: name, version: version.version })}` },
      'Open in the editor',
    ),
  );
}
