// @ts-check
import { withMissionLinks } from '../fleet/condition.js';
import { h } from '../lib/dom.js';
import { clock, count } from '../lib/format.js';
import { chip, mark } from '../lib/status.js';
import { joined, missionLink, robotLink } from '../mission/links.js';
import { get, pathOf } from '../service/api.js';
import { queryString } from '../shell/route.js';
import { cardList, section } from './frame.js';

/**
 * @typedef {object} Run
 * @property {string} time
 * @property {string} [until]
 * @property {number} times
 * @property {string} [mission]
 * @property {string} [skipped]
 * @property {string} [detail]
 */

/**
 * A list leaves out `runs` and `mission`.
 * @typedef {object} Schedule
 * @property {string} name
 * @property {string} cron
 * @property {string} zone
 * @property {string | null} next
 * @property {number} fired
 * @property {number} skipped
 * @property {Run | null} lastSkip
 * @property {Run[]} [runs]
 * @property {{ treeName?: string, robot?: string }} [mission]
 */

/** @param {import('../shell/pages.js').Visit} visit */
export function showSchedules(visit) {
  const { signal } = visit;
  /** The one schedule whose runs are shown. */
  let opened = '';
  const view = cardList(visit, {
    title: 'Schedules',
    finds: 'a schedule',
    whenEmpty: 'There are no schedules. An admin adds one with PUT /schedules/{name}.',
    async read() {
      /** @type {{ items: Schedule[], next: string | null }} */
      const { items, next } = await get('schedules', { signal });
      const place = items.findIndex(({ name }) => name === opened);
      if (place >= 0) {
        items[place] = await get(pathOf('schedules', opened), { signal });
      }
      return { items, note: next !== null && `Only the first ${count(items.length, 'schedule')} by name are shown.` };
    },
    nameOf: schedule => schedule.name,
    card: schedule =>
      card(schedule, () => {
        opened = schedule.runs ? '' : schedule.name;
        view.refresh();
      }),
  });
}

/**
 * @param {Schedule} schedule
 * @param {() => void} toggleRuns
 */
function card({ name, cron, zone, next, fired, skipped, lastSkip, runs, mission }, toggleRuns) {
  const missions = `#/missions${queryString({ label: `schedule:${name}` })}`;
  const isLocal = zone === new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [
    h(
      'div',
      { class: 'row spread wrapping' },
      h('h2', { class: 'wrap' }, name),
      next ? chip('QUEUED', `Next ${clock(next)}`) : chip('WARNING', 'No next time'),
    ),
    h('p', { class: 'muted wrap' }, h('code', {}, cron), ` in ${zone}`, !isLocal && '. Times are shown in your zone.'),
    h(
      'div',
      { class: 'row spread', 'data-key': 'counts' },
      h('span', {}, joined([fired ? h('a', { href: missions }, `${fired} fired`) : '0 fired', `${skipped} skipped`])),
      fired + skipped > 0 &&
        h('button', { 'aria-expanded': `${Boolean(runs)}`, onclick: toggleRuns }, runs ? 'Hide times' : 'Latest times'),
    ),
    mission &&
      h('p', { class: 'muted' }, joined([mission.treeName, mission.robot && robotLink(mission.robot)], ' on ')),
    runs ? section('Latest times', runs.map(row)) : lastSkip && section('Last skipped', [row(lastSkip)]),
  ];
}

/** @param {Run} run */
function row({ time, until, times, mission, skipped, detail }) {
  const when = until ? `${clock(time)} to ${clock(until)}, ${count(times, 'time')}` : clock(time);
  return h(
    'li',
    { class: 'run', 'data-key': time },
    mark(mission ? 'RUNNING' : 'WARNING'),
    h(
      'span',
      { class: 'wrap grow' },
      joined([when, mission ? missionLink(mission, 'fired') : `skipped (${skipped})`]),
      detail && h('span', { class: 'muted small below' }, withMissionLinks(detail, 'previous mission')),
    ),
  );
}
