// @ts-check
import { h, patch } from '../lib/dom.js';
import { byName, count } from '../lib/format.js';
import { empty } from '../lib/panel.js';
import { getPatiently } from '../service/api.js';
import { session } from '../service/session.js';
import { remember, setTitle } from '../shell/route.js';
import { entryAddress, followList, savedText } from './entries.js';

/** @typedef {import('../submit/types.js').Version & { name: string }} Entry */

const MAX_ROWS = 200;

/** @param {import('../shell/pages.js').Visit} visit */
export async function showLibrary({ root, query, signal }) {
  setTitle('Library');
  /** @type {() => Promise<Entry[]>} */
  const read = async () => (await getPatiently('trees', signal)).items;
  let entries = await read();
  const list = h('div', {});
  const search = h('input', { type: 'search', placeholder: 'Find a tree', 'aria-label': 'Find a tree' });

  function draw() {
    const words = search.value.trim().toLowerCase();
    const found = entries.filter(({ name }) => name.toLowerCase().includes(words));
    found.sort((one, other) => byName(one.name, other.name));
    search.hidden = entries.length === 0;
    if (entries.length === 0) {
      patch(list, welcome());
      return;
    }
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
  root.append(h('header', { class: 'row spread' }, h('h1', {}, 'Library'), search), list);
  /** @param {Entry[]} present */
  const onChange = present => {
    entries = present;
    draw();
  };
  followList(entries, read, onChange, signal);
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
    { class: 'card welcome' },
    h('h2', {}, 'The library is empty'),
    h(
      'p',
      { class: 'muted' },
      'A tree that is saved here can be started from a form, by a schedule, or as a subtree of another. ',
      session.mayAdminister() ? 'Save the first one from the editor.' : 'An admin can save one from the editor.',
    ),
    h('div', { class: 'row' }, h('a', { class: 'button', href: '#/submit' }, 'Open the editor')),
  );
}
