// @ts-check
import { h } from '../lib/dom.js';
import { clock, duration, word } from '../lib/format.js';
import { chip, failureText, shownState, waitText } from '../lib/status.js';

/** @import { MissionSummary, Robot } from '../service/types.js' */

const COLUMNS = ['Mission', 'State', 'Robot', 'Note', 'Submitted', 'Duration'];

/**
 * @param {MissionSummary[]} missions
 * @param {Robot[]} robots
 */
export function missionTable(missions, robots) {
  const blocked = new Set(robots.filter(robot => robot.blocked).map(robot => robot.id));
  return h(
    'table',
    { class: 'missions' },
    h(
      'thead',
      {},
      h(
        'tr',
        {},
        COLUMNS.map(name => h('th', { scope: 'col' }, name)),
      ),
    ),
    h(
      'tbody',
      {},
      missions.map(mission => row(mission, blocked.has(mission.robot ?? ''))),
    ),
  );
}

/**
 * @param {MissionSummary} mission
 * @param {boolean} isRobotBlocked
 */
function row(mission, isRobotBlocked) {
  const { id, name, robot, pool, createdAt, startedAt, endedAt } = mission;
  const text = note(mission, isRobotBlocked);
  const state = shownState(mission);
  const millis = startedAt && (endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(startedAt);
  return h(
    'tr',
    { 'data-key': id },
    h('td', {}, h('a', { href: `#/missions/${id}`, title: [name, text].join('\n').trim() }, name || id)),
    h('td', {}, chip(state, state === mission.state ? word(state) : 'Waiting')),
    h('td', {}, robot ?? h('span', { class: 'muted' }, pool ? 'In a pool' : 'No robot')),
    h('td', { class: 'muted' }, text),
    h('td', { class: 'muted' }, clock(createdAt)),
    h('td', { class: 'muted' }, startedAt && duration(millis)),
  );
}

/**
 * @param {MissionSummary} mission
 * @param {boolean} isRobotBlocked
 */
function note({ error, state, waitingFor, waitingReason }, isRobotBlocked) {
  if (error) {
    return failureText(error);
  }
  if (state === 'QUEUED' && isRobotBlocked) {
    return 'Its robot is blocked, as it has not confirmed a stop';
  }
  return waitingReason ?? (waitingFor && waitText(waitingFor));
}
