// @ts-check
import { h, patch } from '../lib/dom.js';
import { notice, Subject } from '../lib/feedback.js';
import { empty } from '../lib/panel.js';
import { throttled } from '../lib/timing.js';
import { welcome } from '../now/welcome.js';
import { get } from '../service/api.js';
import { session } from '../service/session.js';
import { queryString, remember, setTitle } from '../shell/route.js';
import { batchCommands } from './batch.js';
import { filterHeader } from './filter.js';
import { missionTable } from './mission-table.js';

const PAGE = 25;
const REST_MILLIS = 300;

/**
 * One page of missions. It is read again whenever something may have changed, so its cost does not grow with the store.
 * @param {import('../shell/pages.js').Visit} visit
 */
export function showList(visit) {
  const { root, query, signal, watch } = visit;
  const search = new Subject(signal);
  const { elements, filter } = filterHeader(visit, 'List', () => {
    search.note(filter());
    turnTo('', []);
  });
  const body = h('section', { 'aria-label': 'Missions' });
  const refresh = throttled(load, REST_MILLIS, signal);
  const batch = batchCommands(filter, () => search.signal, refresh);
  let cursor = query.get('cursor') ?? '';
  /** @type {string[]} The cursors of the newer pages. The browser's history keeps them for Back and a reload. */
  let trail = history.state?.trail ?? [];
  /** @type {import('../service/types.js').MissionPage | null} */
  let page = null;
  let problem = '';
  let loads = 0;

  async function load() {
    const turn = ++loads;
    const path = `missions${queryString({ ...filter(), cursor, limit: PAGE })}`;
    const answer = await get(path, { signal }).catch(error => error);
    if (turn === loads && !signal.aborted) {
      const failed = answer instanceof Error;
      // Rows that cannot be read again would claim states that may be over.
      [page, problem] = failed ? [null, answer.message] : [answer, ''];
      draw();
    }
  }

  /**
   * @param {string} to
   * @param {string[]} newer
   */
  function turnTo(to, newer) {
    [cursor, trail] = [to, newer];
    history.replaceState({ trail }, '');
    remember({ cursor });
    load();
  }

  /** @param {string | null} next */
  function paging(next) {
    const newer = () => turnTo(trail.at(-1) ?? '', trail.slice(0, -1));
    const older = () => next && next !== cursor && turnTo(next, [...trail, cursor]);
    return h(
      'nav',
      { class: 'row end paging', 'aria-label': 'Pages' },
      h('button', { disabled: !cursor, onclick: newer }, cursor && trail.length === 0 ? 'Newest' : 'Newer'),
      h('button', { disabled: !next, onclick: older }, 'Older'),
    );
  }

  function draw() {
    const robots = watch.robots.value ?? [];
    const isFiltered = cursor || Object.keys(filter()).length > 0;
    patch(
      body,
      problem && notice('ERROR', problem),
      page && [
        page.items.length > 0 &&
          h('div', { class: 'card flush', 'data-key': 'table' }, missionTable(page.items, robots)),
        page.items.length === 0 && (isFiltered ? empty('No mission fits these filters.') : welcome(robots)),
        (cursor || page.next) && paging(page.next),
      ],
    );
  }

  setTitle('Missions');
  root.classList.add('fleet');
  root.append(...elements, ...(session.maySteer() ? [batch.buttons, batch.outcome] : []), body);
  watch.subscribe(refresh, signal);
  return watch.keepFresh(signal);
}
