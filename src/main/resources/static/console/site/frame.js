// @ts-check
import { viewSwitch } from '../lib/controls.js';
import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { empty } from '../lib/panel.js';
import { every, throttled } from '../lib/timing.js';
import { remember, setTitle } from '../shell/route.js';

const PARTS = { Plan: '#/site', Pools: '#/site/pools', Resources: '#/site/resources', Schedules: '#/site/schedules' };
const POLL_MILLIS = 1000;
const REST_MILLIS = 300;
const PAGE = 30;

/**
 * Gives a view of the site its heading and a field to find things, and keeps its data fresh.
 * @param {import('../shell/pages.js').Visit} visit
 * @param {object} view
 * @param {keyof PARTS} view.title
 * @param {string} view.finds what the field finds, such as `a robot`
 * @param {() => Promise<void>} view.read
 * @param {(isWanted: (text: string) => boolean) => void} view.draw called after each reading, and when the words change
 */
export function frame({ root, query, signal }, { title, finds, read, draw }) {
  const trouble = h('div', { role: 'alert' });
  const search = h('input', {
    type: 'search',
    placeholder: `Find ${finds}`,
    'aria-label': `Find ${finds}`,
    value: query.get('find'),
    oninput: () => {
      remember({ find: search.value });
      redraw();
    },
  });
  let isRead = false;
  const redraw = () => isRead && draw(text => text.toLowerCase().includes(search.value.trim().toLowerCase()));
  const refresh = throttled(
    async () => {
      try {
        await read();
      } catch (/** @type {any} */ error) {
        // The connection's banner tells of a service that does not answer at all.
        patch(trouble, error.status > 0 && notice('WARNING', `This may be out of date. ${error.message}`));
        throw error;
      }
      patch(trouble);
      isRead = true;
      redraw();
    },
    REST_MILLIS,
    signal,
  );
  setTitle(title);
  root.classList.add('site');
  root.append(
    h(
      'header',
      { class: 'top site-top' },
      h('h1', { class: 'unseen' }, title),
      viewSwitch('Site', PARTS, title),
      search,
    ),
    trouble,
  );
  refresh();
  every(POLL_MILLIS, refresh, signal);
  return { refresh, redraw };
}

/**
 * A view of the site that is a list of cards.
 * @template Item
 * @param {import('../shell/pages.js').Visit} visit
 * @param {object} list
 * @param {keyof PARTS} list.title
 * @param {string} list.finds
 * @param {string} list.whenEmpty
 * @param {() => Promise<{ items: Item[], note?: string | false }>} list.read
 * @param {(item: Item) => string} list.nameOf
 * @param {(item: Item) => unknown} list.card gives a card's content
 */
export function cardList(visit, { title, finds, whenEmpty, read, nameOf, card }) {
  const body = h('div', { class: 'site-list' }, empty('Loading…'));
  /** @type {Awaited<ReturnType<typeof read>>} */
  let known;
  let limit = PAGE;
  const view = frame(visit, {
    title,
    finds,
    read: async () => void (known = await read()),
    draw(isWanted) {
      const found = known.items.filter(item => isWanted(nameOf(item)));
      const item = (/** @type {Item} */ each) =>
        h('li', { class: 'card', 'data-key': nameOf(each), 'aria-label': nameOf(each) }, card(each));
      patch(
        body,
        known.note && h('p', { class: 'muted', 'data-key': 'note' }, known.note),
        h('ul', { class: 'site-cards' }, found.slice(0, limit).map(item)),
        found.length === 0 && empty(known.items.length ? 'Nothing has this in its name.' : whenEmpty),
        found.length > limit && h('button', { onclick: showMore }, `Show more (${found.length - limit} left)`),
      );
    },
  });

  function showMore() {
    limit += PAGE;
    view.redraw();
  }

  visit.root.append(body);
  return view;
}

/**
 * A titled list in a card. `total` is the number of all, of which `rows` are the first.
 * @param {string} title
 * @param {unknown[]} rows
 */
export function section(title, rows, total = rows.length) {
  return (
    total > 0 &&
    h(
      'section',
      { 'data-key': title, 'aria-label': title },
      h('h3', {}, title),
      h('ol', {}, rows, total > rows.length && h('li', { class: 'muted' }, `and ${total - rows.length} more`)),
    )
  );
}
