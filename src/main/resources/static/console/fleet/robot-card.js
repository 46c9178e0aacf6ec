// @ts-check
import { h } from '../lib/dom.js';
import { word } from '../lib/format.js';
import { mark, shownState, waitText } from '../lib/status.js';
import { labelTexts } from '../mission/links.js';
import { robotPath } from '../service/robots.js';
import { session } from '../service/session.js';
import { queryString } from '../shell/route.js';
import { blockedChip, holdChips, linkChip, linkProblem, obstacleTexts } from './condition.js';

/** @import { Robot } from '../service/types.js' */

const LOW_BATTERY = 20;

/**
 * @param {Robot} robot
 * @param {ReturnType<typeof import('./commands.js').robotButtons>} buttons
 */
export function robotCard(robot, buttons) {
  const { id, adapter, labels } = robot;
  const kind = [adapter === 'sim' ? 'simulated' : adapter, ...labelTexts(labels)];
  return h(
    'li',
    { class: 'card robot', 'data-key': id, 'aria-label': id },
    h(
      'div',
      { class: 'row spread' },
      h('a', { class: 'robot-name wrap', href: missionsOf(id), title: `The missions of ${id}` }, id),
      linkChip(robot),
    ),
    h(
      'div',
      { class: 'row spread muted' },
      battery(robot.telemetry.battery),
      h('span', { class: 'clip', title: kind.join(' · ') }, kind.join(' · ')),
    ),
    linkProblem(robot),
    work(robot),
    robot.blocked &&
      h(
        'div',
        { class: 'row spread wrapping', 'data-key': 'blocked' },
        blockedChip(robot),
        session.maySteer() && buttons.release(robot),
      ),
    robot.hold && h('div', { class: 'row wrapping', 'data-key': 'holds' }, holdChips(robot)),
    obstacleTexts(robot),
    // Each button keeps its place, so that a second click never sets a robot off again.
    session.maySteer() &&
      h(
        'div',
        { class: 'row robot-buttons', 'data-key': 'buttons' },
        buttons.hold(robot),
        buttons.drain(robot),
        buttons.resume(robot),
      ),
    session.mayAdminister() &&
      !robot.configured &&
      h(
        'div',
        { class: 'row end robot-admin', 'data-key': 'admin' },
        h('a', { class: 'button quiet', href: `#/${robotPath(id)}/edit`, 'aria-label': `Edit ${id}` }, 'Edit'),
        buttons.remove(robot),
      ),
  );
}

/**
 * @param {string} robot
 * @param {Record<string, string>} [filter]
 */
const missionsOf = (robot, filter) => `#/missions${queryString({ robot, ...filter })}`;

/** @param {Robot} robot */
function work({ id, mission, currentMission: current, queueLength, preemptedCount }) {
  const queued = queueLength - preemptedCount;
  return h(
    'div',
    { class: 'robot-work' },
    mission
      ? h(
          'a',
          { class: 'row', href: `#/missions/${mission}` },
          mark(current ? shownState(current) : 'WARNING'),
          h('span', { class: 'clip' }, current?.name || mission),
        )
      : h('span', { class: 'muted' }, 'No mission'),
    h(
      'div',
      { class: 'row wrapping small' },
      mission && h('span', { class: 'muted grow' }, doing(current)),
      preemptedCount > 0 &&
        h(
          'a',
          { 'data-key': 'preempted', href: missionsOf(id, { waitingFor: 'preemption' }) },
          `${preemptedCount} preempted`,
        ),
      queued > 0 && h('a', { 'data-key': 'queued', href: missionsOf(id, { state: 'QUEUED' }) }, `${queued} queued`),
    ),
  );
}

/** @param {Robot['currentMission']} current Absent for a mission that is parked. */
function doing(current) {
  if (!current) {
    return waitText('recovery');
  }
  return current.waitingFor ? waitText(current.waitingFor) : word(current.state);
}

/** @param {unknown} percent */
function battery(percent) {
  return typeof percent === 'number'
    ? h(
        'span',
        { class: 'row fixed' },
        h(
          'span',
          { class: `battery ${percent < LOW_BATTERY ? 'low' : ''}` },
          h('span', { style: { width: `${Math.max(0, Math.min(100, percent))}%` } }),
        ),
        h('span', { class: 'unseen' }, 'Battery'),
        `${Math.round(percent)}%`,
      )
    : h('span', { class: 'fixed' }, 'No battery reading');
}
