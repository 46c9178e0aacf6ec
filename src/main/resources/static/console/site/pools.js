// @ts-check
import { h } from '../lib/dom.js';
import { byName, clock, count } from '../lib/format.js';
import { chip, mark } from '../lib/status.js';
import { joined, labelTexts, missionLink, poolName, robotLink } from '../mission/links.js';
import { get } from '../service/api.js';
import { readRobots, withLabels } from '../service/robots.js';
import { cardList, section } from './frame.js';
import { robotState } from './robots.js';

/** @import { MissionPage, MissionSummary, Robot } from '../service/types.js' */

const MAX_MISSIONS = 1000;
const SHOWN_ROBOTS = 12;
const SHOWN_MISSIONS = 5;
const SHOWN_REASONS = 5;

/**
 * The service stores no pools. Here one is a label that robots have, or the labels that waiting missions ask for.
 * @typedef {{ name: string, robots: Robot[], waiting: MissionSummary[] }} Pool
 */

/** @param {import('../shell/pages.js').Visit} visit */
export function showPools(visit) {
  const { signal } = visit;
  cardList(visit, {
    title: 'Pools',
    finds: 'a pool',
    whenEmpty: 'There are no pools. Give robots labels, and submit missions with a pool in place of a robot.',
    async read() {
      /** @type {[Robot[], MissionPage]} */
      const [robots, queued] = await Promise.all([
        readRobots(signal),
        get(`missions?state=QUEUED&limit=${MAX_MISSIONS}`, { signal }),
      ]);
      const note = `Only the newest ${count(MAX_MISSIONS, 'queued mission')} are counted.`;
      return { items: pools(robots, queued.items), note: queued.next !== null && note };
    },
    nameOf: pool => pool.name,
    card,
  });
}

/**
 * Those in which missions wait come first.
 * @param {Robot[]} robots
 * @param {MissionSummary[]} queued newest first
 * @returns {Pool[]}
 */
function pools(robots, queued) {
  const waiting = queued.filter(({ pool, robot }) => pool && !robot).reverse();
  waiting.sort((a, b) => b.priority - a.priority);
  const asked = [...Map.groupBy(waiting, ({ pool }) => poolName(pool ?? {}))].map(([name, missions]) => ({
    name,
    robots: withLabels(robots, missions[0].pool?.labels),
    waiting: missions,
  }));
  const labelled = robots.flatMap(robot => labelTexts(robot.labels).map(name => ({ name, robot })));
  const others = [...Map.groupBy(labelled, ({ name }) => name)]
    .filter(([name]) => !asked.some(pool => pool.name === name))
    .map(([name, members]) => ({ name, robots: members.map(({ robot }) => robot), waiting: [] }));
  return [asked, others].flatMap(group => group.sort((a, b) => byName(a.name, b.name)));
}

/** @param {Pool} pool */
function card({ name, robots, waiting }) {
  const states = [...Map.groupBy(robots, robot => robotState(robot).text)].sort(([a], [b]) => a.localeCompare(b));
  const reasons = [...Map.groupBy(waiting, mission => mission.waitingReason ?? 'A robot is being chosen.')];
  const share = (/** @type {[string, Robot[]]} */ [text, { length }]) =>
    h('span', { class: 'nowrap' }, `${length} ${text.toLowerCase()}`);
  const member = (/** @type {Robot} */ robot) =>
    h('li', { 'data-key': robot.id, title: robotState(robot).text }, mark(robotState(robot).mark), robotLink(robot.id));
  return [
    h(
      'div',
      { class: 'row spread' },
      h('h2', { class: 'wrap' }, name),
      waiting.length > 0 && chip('WARNING', `${waiting.length} waiting`),
    ),
    h(
      'p',
      { class: 'muted' },
      robots.length ? `${count(robots.length, 'robot')}: ` : 'No robots',
      joined(states.map(share), ', '),
    ),
    h(
      'ul',
      { class: 'members', 'aria-label': 'Robots' },
      robots.slice(0, SHOWN_ROBOTS).map(member),
      robots.length > SHOWN_ROBOTS && h('li', { class: 'muted' }, `and ${robots.length - SHOWN_ROBOTS} more`),
    ),
    reasons
      .slice(0, SHOWN_REASONS)
      .map(([reason, missions]) => section(reason, missions.slice(0, SHOWN_MISSIONS).map(row), missions.length)),
    reasons.length > SHOWN_REASONS && h('p', { class: 'muted' }, 'Further missions wait for other reasons.'),
  ];
}

/** @param {MissionSummary} mission */
function row({ id, name, pool, priority, createdAt }) {
  return h(
    'li',
    { 'data-key': id },
    h(
      'span',
      { class: 'wrap grow' },
      missionLink(id, name),
      pool?.when && h('code', { class: 'muted below' }, pool.when),
    ),
    h(
      'span',
      { class: 'muted small' },
      joined([priority !== 0 && `priority ${priority}`, `since ${clock(createdAt)}`]),
    ),
  );
}
