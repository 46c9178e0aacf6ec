// @ts-check
import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { icon } from '../lib/icons.js';
import { empty } from '../lib/panel.js';
import { labelTexts } from '../mission/links.js';
import { session } from '../service/session.js';
import { remember, setTitle } from '../shell/route.js';
import { robotButtons } from './commands.js';
import { urgency } from './condition.js';
import { robotCard } from './robot-card.js';

/** @import { Robot } from '../service/types.js' */

const AT_A_TIME = 48;

/** @type {Record<string, (robot: Robot) => unknown>} */
const KINDS = {
  'All robots': () => true,
  'In trouble or held': urgency,
  'With a mission': robot => robot.mission,
  Free: robot => !robot.mission && !robot.hold && !urgency(robot),
};

/**
 * The robots stay in the order of their names, so that no card moves away under a finger.
 * @param {import('../shell/pages.js').Visit} visit
 */
export function showRobots({ root, query, signal, watch }) {
  // A link names one robot, and must not also find amr-10 for amr-1.
  let only = query.get('robot');
  const search = h('input', {
    type: 'search',
    placeholder: 'Name or label',
    'aria-label': 'Find a robot',
    value: only ?? query.get('find'),
    oninput: refilter,
  });
  const kind = h(
    'select',
    { 'aria-label': 'Show', onchange: refilter },
    Object.keys(KINDS).map(name => h('option', { selected: name === query.get('show') }, name)),
  );
  const tally = h('span', { class: 'muted grow nowrap' });
  const cards = h('div', {});
  const buttons = robotButtons(watch, signal);
  let limit = AT_A_TIME;

  function refilter() {
    limit = AT_A_TIME;
    only = null;
    remember({ robot: only, find: search.value, show: kind.selectedIndex > 0 && kind.value });
    draw();
  }

  function showMore() {
    limit += AT_A_TIME;
    draw();
  }

  function draw() {
    const { value: robots, problem } = watch.robots;
    const words = search.value.trim().toLowerCase();
    const found = (robots ?? []).filter(
      robot => KINDS[kind.value](robot) && (only ? robot.id === only : isCalled(robot, words)),
    );
    const online = robots?.filter(robot => robot.link === 'ONLINE');
    tally.textContent = robots && `${online?.length} of ${robots.length} online`;
    patch(
      cards,
      problem && !watch.fleet.problem && notice('WARNING', `The robots cannot be read. ${problem}`),
      h(
        'ul',
        { class: `robots ${problem ? 'stale' : ''}` },
        found.slice(0, limit).map(robot => robotCard(robot, buttons)),
      ),
      robots && found.length === 0 && empty(robots.length ? 'No robot fits this search.' : 'There are no robots yet.'),
      found.length > limit && h('button', { class: 'more', onclick: showMore }, `Show more (${found.length - limit})`),
    );
  }

  setTitle('Robots');
  root.classList.add('fleet');
  root.append(
    h(
      'div',
      { class: 'heading' },
      h('h1', {}, 'Robots'),
      tally,
      h('div', { class: 'row heading-tools' }, search, kind),
      session.mayAdminister() && h('a', { class: 'button', href: '#/robots/add' }, icon('plus'), 'Add a robot'),
    ),
    cards,
  );
  watch.subscribe(draw, signal);
  return watch.keepFresh(signal);
}

/**
 * @param {Robot} robot
 * @param {string} words In lower case.
 */
function isCalled({ id, labels }, words) {
  return [id, ...labelTexts(labels)].some(name => name.toLowerCase().includes(words));
}
