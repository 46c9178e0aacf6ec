// @ts-check
import { h, patch } from '../lib/dom.js';
import { byName, count } from '../lib/format.js';
import { empty } from '../lib/panel.js';
import { get, patiently } from '../service/api.js';
import { session } from '../service/session.js';
import { remember, setTitle } from '../shell/route.js';
import { entryAddress, savedText } from './entries.js';

/** @typedef {import('../submit/types.js').Version & { name: string }} Entry */

const MAX_ROWS = 200;

/** @param {import('../shell/pages.js').Visit} visit */
export async function showLibrary({ root, query, signal }) {
  setTitle('Library');
  /** @type {Entry[]} */
  const entries = (await patiently(() => get('trees', { signal }), signal)).items;
  entries.sort((one, other) => byName(one.name, other.name));
  const list = h('div', {});
  const search = h('input', { type: 'search', placeholder: 'Find a tree', 'aria-label': 'Find a tree' });

  function draw() {
    const words = search.value.trim().toLowerCase();
    const found = entries.filter(({ name }) => name.toLowerCase().includes(words));
    patch(
      list,
      found.length === 0
        ? empty('No tree has this in its name.')
        : h('ul', { class: 'card flush entries', 'aria-label': 'Trees' }, found.slice(0, MAX_ROWS).map(row)),
      found.length > MAX_ROWS && empty(`Search by name to see the other ${count(found.length - MAX_ROWS, 'tree')}.`),
    );
  }

  search.value = query.get('name') ?? '';
  search.oninput = () => {
    remember({ name: search.value.trim() });
    draw();
  };
  draw();
  root.classList.add('library');
  root.append(
    h('header', { class: 'row spread' }, h('h1', {}, 'Library'), entries.length > 0 && search),
    entries.length > 0 ? list : welcome(),
  );
}

/** @param {Entry} entry */
function row(entry) {
  const address = entryAddress(entry.name);
  return h(
    'li',
    { 'data-key': entry.name },
    h('a', { class: 'entry-name wrap', href: address }, entry.name),
    h('span', { class: 'muted clip' }, savedText(entry)),
    h('a', { class: 'nowrap', href: `${address}/versions`, title: 'See its versions' }, `Version ${entry.version}`),
  );
}

function welcome() {
  return h(
    'div',
    { class: 'card library-welcome' },
    h('h3', {}, 'The library is empty'),
    h(
      'p',
      { class: 'muted' },
      'A tree that is saved here can be started from a form, by a schedule, or as a subtree of another. ',
      session.mayAdminister() ? 'Save the first one from the editor.' : 'An admin can save one from the editor.',
    ),
    h('a', { class: 'button', href: '#/submit' }, 'Open the editor'),
  );
}
