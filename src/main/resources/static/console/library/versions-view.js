// @ts-check
import { field } from '../lib/controls.js';
import { h, patch } from '../lib/dom.js';
import { empty } from '../lib/panel.js';
import { latestOnly } from '../lib/timing.js';
import { queryString, remember, setTitle } from '../shell/route.js';
import { differences } from './differences.js';
import { entryAddress, entryHeader, followList, readEntry, readVersions, savedText } from './entries.js';

/** @typedef {import('../submit/types.js').Version} Version */

/** As many as the service lists. */
const MAX_VERSIONS = 1000;

/**
 * An entry's versions, and the differences between two of them. Version 0 stands for nothing.
 * @param {import('../shell/pages.js').Visit} visit
 */
export async function showVersions({ root, id, query, signal }) {
  const name = decodeURIComponent(id);
  setTitle(`Versions of ${name}`);
  let versions = await readVersions(name, signal);
  /** @param {number} version */
  const before = version => versions.find(other => other.version < version)?.version ?? 0;
  const [top, list, choices, result] = [h('div', {}), h('ol', {}), h('div', { class: 'row' }), h('div', {})];
  const nextSignal = latestOnly(signal);
  let [from, to] = [0, 0];

  function drawVersions() {
    const numbers = versions.map(({ version }) => version);
    /** @param {number} version */
    const pick = version => compare(before(version), version);
    patch(top, entryHeader(name, versions.find(({ version }) => version === to) ?? versions[0], 'Versions'));
    patch(
      list,
      versions.map(version => row(name, version, version.version === to, pick)),
    );
    patch(
      choices,
      choice('From', [...numbers, 0], from, version => compare(version, to)),
      choice('To', numbers, to, version => compare(from, version)),
    );
    choices.querySelectorAll('select').forEach((select, place) => (select.value = String([from, to][place])));
  }

  /** @param {[from: number, to: number]} pair */
  async function compare(...pair) {
    const current = nextSignal();
    [from, to] = pair;
    remember({ from: String(from), to });
    drawVersions();
    patch(result, empty('Comparing…'));
    try {
      const entries = await Promise.all([from ? readEntry(name, from, current) : null, readEntry(name, to, current)]);
      const content = await differences(...entries);
      current.throwIfAborted();
      patch(result, content);
    } catch (error) {
      if (!current.aborted) {
        patch(result, h('p', { class: 'refusal wrap' }, /** @type {Error} */ (error).message));
      }
    }
  }

  signal.throwIfAborted();
  root.append(
    top,
    h(
      'div',
      { class: 'versions' },
      h(
        'section',
        { class: 'card flush version-list', 'aria-label': 'Versions' },
        list,
        versions.length === MAX_VERSIONS && empty('Older versions are not listed.'),
      ),
      h('section', { class: 'comparison', 'aria-label': 'Differences' }, choices, result),
    ),
  );
  /** @param {Version[]} present */
  const onChange = present => {
    versions = present;
    drawVersions();
  };
  followList(versions, () => readVersions(name, signal), onChange, signal);
  const wanted = Number(query.get('to')) || versions[0].version;
  await compare(query.has('from') ? Number(query.get('from')) || 0 : before(wanted), wanted);
}

/**
 * @param {string} name
 * @param {Version} version
 * @param {boolean} isShown
 * @param {(version: number) => void} onPick
 */
function row(name, version, isShown, onPick) {
  const number = version.version;
  const address = `${entryAddress(name)}${queryString({ version: number })}`;
  return h(
    'li',
    { 'data-key': number, 'aria-current': isShown && 'true' },
    h(
      'button',
      { class: 'quiet', title: 'Show what it changed', onclick: () => onPick(number) },
      h('strong', {}, `Version ${number}`),
      h('span', { class: 'muted small clip' }, savedText(version)),
    ),
    h('a', { href: address, 'aria-label': `Use version ${number}` }, 'Use…'),
  );
}

/**
 * @param {string} label
 * @param {number[]} numbers
 * @param {number} chosen which the address may give although it is not listed
 * @param {(version: number) => void} onPick
 */
function choice(label, numbers, chosen, onPick) {
  /** @param {Event} event */
  const onchange = ({ currentTarget }) => onPick(Number(/** @type {HTMLSelectElement} */ (currentTarget).value));
  const options = [...new Set([...numbers, chosen])].map(value =>
    h('option', { value, 'data-key': value }, value ? `Version ${value}` : 'Nothing'),
  );
  return field(label, h('select', { onchange }, options));
}
