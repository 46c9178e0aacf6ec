// @ts-check
// The filters that the list, the statistics and batch commands share. The address holds them under the API's names.
import { field, viewSwitch } from '../lib/controls.js';
import { h, patch } from '../lib/dom.js';
import { word } from '../lib/format.js';
import { UNFINISHED, WAITS } from '../lib/status.js';
import { get } from '../service/api.js';
import { queryString, remember } from '../shell/route.js';

/** @typedef {Record<string, string>} Filter Holds no empty value. */

const STATES = [
  ['', 'Any state'],
  [UNFINISHED.join(), 'Unfinished'],
  ...[...UNFINISHED, 'SUCCEEDED', 'FAILED', 'CANCELED'].map(state => [state, word(state)]),
];
const ALWAYS_SHOWN = ['name', 'state'];

/**
 * The top of both views: the switch between them, and the filters.
 * @param {import('../shell/pages.js').Visit} visit
 * @param {'List' | 'Statistics'} view
 * @param {() => void} onChange
 */
export function filterHeader({ query, signal, watch }, view, onChange) {
  /** @type {(name: string, choices: string[][]) => HTMLSelectElement} */
  const select = (name, choices) => {
    const chosen = query.get(name) ?? '';
    // An address may ask for several values at once.
    const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
    return h(
      'select',
      {},
      all.map(([value, label]) => h('option', { value, selected: value === chosen }, label)),
    );
  };
  /** @type {(name: string, attributes?: object) => HTMLInputElement} */
  const text = (name, attributes) =>
    h('input', { type: 'search', autocapitalize: 'off', value: query.get(name), ...attributes });
  /** @param {string} name */
  const time = name => h('input', { type: 'datetime-local', value: localTime(query.get(name)) });
  /** @type {[name: string, title: string, input: HTMLInputElement | HTMLSelectElement][]} */
  const fields = [
    ['name', 'Name', text('name', { placeholder: 'A part of it', oninput: change })],
    ['state', 'State', select('state', STATES)],
    ['robot', 'Robot', text('robot', { list: 'robot-names' })],
    [
      'waitingFor',
      'Waiting for',
      select('waitingFor', [['', 'Anything'], ...Object.keys(WAITS).map(wait => [wait, word(wait)])]),
    ],
    ['label', 'Label', text('label', { placeholder: 'order:A-1042' })],
    ['tree', 'Library tree', text('tree', { list: 'tree-names' })],
    ['failedNode', 'Failed node', text('failedNode')],
    ['createdAfter', 'Submitted after', time('createdAfter')],
    ['createdBefore', 'Submitted before', time('createdBefore')],
    ['endedAfter', 'Ended after', time('endedAfter')],
  ];
  const robotNames = h('datalist', { id: 'robot-names' });
  const treeNames = h('datalist', { id: 'tree-names' });
  const views = h('div', {});
  const clear = h('button', { class: 'quiet clear', onclick: clearAll }, 'Clear filters');
  const unfold = h('button', { type: 'button', class: 'quiet unfold', onclick: showAll }, 'More filters');
  const form = h(
    'form',
    { class: 'filters folded', role: 'search', onchange: change, onsubmit: () => false },
    fields.map(([name, title, input]) => {
      const isOptional = !ALWAYS_SHOWN.includes(name) && !input.value;
      return field(title, input, `${isOptional ? 'optional' : ''} ${input.type}`);
    }),
    unfold,
    robotNames,
    treeNames,
  );
  let filter = read();
  requireAllRead(query, filter, [...fields.map(([name]) => name), 'cursor']);

  /** @returns {Filter} */
  function read() {
    const given = fields.filter(([, , input]) => input.value.trim());
    return Object.fromEntries(
      given.map(([name, , { type, value }]) => [
        name,
        type === 'datetime-local' ? new Date(value).toISOString() : value.trim(),
      ]),
    );
  }

  function change() {
    const next = read();
    if (queryString(next) !== queryString(filter)) {
      filter = next;
      remember(Object.fromEntries(fields.map(([name]) => [name, filter[name]])));
      draw();
      onChange();
    }
  }

  function clearAll() {
    fields.forEach(([, , input]) => (input.value = ''));
    change();
  }

  function showAll() {
    form.classList.remove('folded');
  }

  function draw() {
    clear.hidden = Object.keys(filter).length === 0;
    const addresses = { List: `#/missions${queryString(filter)}`, Statistics: `#/statistics${queryString(filter)}` };
    patch(views, viewSwitch('View', addresses, view));
  }

  /** @type {(list: HTMLElement, names: string[]) => void} */
  const suggest = (list, names) =>
    patch(
      list,
      names.map(value => h('option', { value })),
    );
  watch.subscribe(
    () =>
      suggest(
        robotNames,
        (watch.robots.value ?? []).map(({ id }) => id),
      ),
    signal,
  );
  get('trees', { signal }).then(
    (/** @type {{ items: { name: string }[] }} */ { items }) =>
      suggest(
        treeNames,
        items.map(({ name }) => name),
      ),
    // A name can still be typed.
    () => {},
  );
  draw();
  return {
    elements: [h('div', { class: 'heading' }, h('h1', { class: 'grow' }, 'Missions'), clear, views), form],
    filter: () => filter,
  };
}

/**
 * A part of the address that was left out would widen the search, and with it a batch command.
 * @param {URLSearchParams} query
 * @param {Filter} filter what the fields have taken from it
 * @param {string[]} names
 */
function requireAllRead(query, filter, names) {
  for (const [name, value] of query) {
    if (!names.includes(name)) {
      throw new Error(`The address has “${name}”, which is no filter. It can have ${names.join(', ')}.`);
    }
    if (query.getAll(name).length > 1) {
      throw new Error(`The address has “${name}” more than once. Here each filter can be given only once.`);
    }
    if (name !== 'cursor' && !filter[name]) {
      const fault = value.trim() ? `is “${value}”, which is no time` : 'is empty';
      throw new Error(`In the address, “${name}” ${fault}.`);
    }
  }
}

/**
 * As a `datetime-local` field takes it.
 * @param {string | null} instant
 */
function localTime(instant) {
  const date = new Date(instant ?? NaN);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted
    .toJSON()
    ?.slice(0, -1)
    .replace(/(:00)?\.000$/, '');
}
