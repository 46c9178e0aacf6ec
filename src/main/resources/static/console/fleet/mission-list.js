import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { clock, duration, word } from '../lib/format.js';
import { empty } from '../lib/panel.js';
import { chip, waitText } from '../lib/status.js';
import { throttled } from '../lib/timing.js';
import { get } from '../service/api.js';
import { queryString, remember } from '../shell/route.js';
import { welcome } from './welcome.js';

const PAGE = 25;
const STATES = [
  ['', 'Any state'],
  ['QUEUED,RUNNING,PAUSED,CANCELING', 'Unfinished'],
  ...['QUEUED', 'RUNNING', 'PAUSED', 'CANCELING', 'SUCCEEDED', 'FAILED', 'CANCELED'].map(state => [state, word(state)]),
];

/** One page of missions. It is read again whenever something may have changed, so its cost does not grow with the store. */
export function missionList(query, signal) {
  const filter = {
    state: query.get('state') ?? '',
    robot: query.get('robot') ?? '',
    cursor: query.get('cursor') ?? '',
  };
  const earlierCursors = [];
  const body = h('div', {});
  const states = h(
    'select',
    { 'aria-label': 'State', onchange: () => refilter({ state: states.value }) },
    options(STATES, filter.state),
  );
  const robotChoice = h('select', { 'aria-label': 'Robot', onchange: () => refilter({ robot: robotChoice.value }) });
  let robots = [];
  let page = null;

  async function load() {
    const asked = queryString({ ...filter, limit: PAGE });
    const answer = await get(`missions${asked}`, { signal }).catch(error => {
      if (error.status !== 400) {
        throw error;
      }
      return { items: [], refusal: error.message };
    });
    if (asked === queryString({ ...filter, limit: PAGE })) {
      page = answer;
      draw();
    }
  }

  function turnTo(cursor) {
    filter.cursor = cursor;
    remember(filter);
    load().catch(console.warn);
  }

  function refilter(change) {
    Object.assign(filter, change);
    earlierCursors.length = 0;
    turnTo('');
  }

  function draw() {
    const older = () => {
      if (page.next !== filter.cursor) {
        earlierCursors.push(filter.cursor);
        turnTo(page.next);
      }
    };
    const isFiltered = Object.values(filter).some(value => value);
    patch(
      body,
      page.refusal && notice('ERROR', page.refusal),
      page.items.length > 0 && table(page.items),
      page.items.length === 0 && (isFiltered ? empty('No mission fits these filters.') : welcome(robots)),
      (filter.cursor || page.next) &&
        h(
          'nav',
          { class: 'row end paging', 'aria-label': 'Pages' },
          h('button', { disabled: !filter.cursor, onclick: () => turnTo(earlierCursors.pop() ?? '') }, 'Newer'),
          h('button', { disabled: !page.next, onclick: older }, 'Older'),
        ),
    );
  }

  function setRobots(all) {
    const ids = new Set([...all.map(robot => robot.id), filter.robot || null].filter(id => id));
    robots = all;
    patch(robotChoice, options([['', 'Any robot'], ...[...ids].map(id => [id, id])], filter.robot));
    if (page?.items.length === 0) {
      draw();
    }
  }

  setRobots([]);
  return {
    element: h(
      'section',
      { 'aria-label': 'Missions' },
      h('div', { class: 'heading' }, h('h2', {}, 'Missions'), h('span', { class: 'grow' }), states, robotChoice),
      body,
    ),
    refresh: throttled(load, 400, signal),
    setRobots,
  };
}

function options(choices, chosen) {
  return choices.map(([value, label]) => h('option', { value, 'data-key': value, selected: value === chosen }, label));
}

function table(missions) {
  return h(
    'div',
    { class: 'card flush', 'data-key': 'table' },
    h(
      'table',
      { class: 'missions' },
      h(
        'thead',
        {},
        h(
          'tr',
          {},
          ['Mission', 'State', 'Robot', 'Note', 'Submitted', 'Duration'].map(name => h('th', { scope: 'col' }, name)),
        ),
      ),
      h('tbody', {}, missions.map(row)),
    ),
  );
}

/** A row has room for the node and the reason, but not for the rest. */
function gist({ message, file, line }) {
  return message.replace('The tree returned FAILURE: ', '').replace(` (${file}:${line})`, '');
}

function row({ id, name, state, robot, waitingFor, error, createdAt, startedAt, endedAt }) {
  const note = error ? gist(error) : waitingFor && waitText(waitingFor);
  return h(
    'tr',
    { 'data-key': id },
    h('td', {}, h('a', { href: `#/missions/${id}` }, name || id)),
    h('td', {}, chip(state)),
    h('td', {}, robot ?? h('span', { class: 'muted' }, '–')),
    h('td', { class: 'muted', title: note }, waitingFor === 'operator' ? chip('WARNING', 'Needs an answer') : note),
    h('td', { class: 'muted' }, clock(createdAt)),
    h('td', { class: 'muted' }, startedAt && duration(new Date(endedAt ?? Date.now()) - new Date(startedAt))),
  );
}
