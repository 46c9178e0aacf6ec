// @ts-check
import { holdOrigin, obstacleChips } from '../fleet/condition.js';
import { h } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { value } from '../lib/format.js';
import { waitText } from '../lib/status.js';
import { joined, missionLink, resourceLink, robotLink } from './links.js';

/** @import { Mission, Resource, Robot } from '../service/types.js' */

const MAX_HOLDERS = 3;

/**
 * Says what holds a mission up, and leads to where that can be changed.
 * @param {Mission} mission
 * @param {Robot | null} robot
 * @param {Resource[]} resources those that it asks for
 */
export function waitNotice(mission, robot, resources) {
  const { state, waitingFor, waitingReason, paused, questions } = mission;
  if (!waitingFor || (waitingFor === 'operator' && !waitingReason && questions.length > 0)) {
    return null;
  }
  const isBlocked = robot?.blocked && ['robot', 'hold', 'cancel', 'link', 'preemption'].includes(waitingFor);
  const sentences = [
    isBlocked && [robotLink(robot.id), ' has not confirmed a stop, and takes no work until it does or is released.'],
    ...(robot ? aboutRobot(mission, robot) : []),
    ...(waitingFor === 'resource' ? resources.map(resource => aboutResource(mission, resource)) : []),
    ...(waitingFor === 'rendezvous' ? aboutRendezvous(mission) : []),
    waitingFor === 'store' && 'Nothing starts or ends until the store is back.',
    waitingReason,
    paused && waitingFor !== 'operator' && 'It is also paused, and goes on only once it is resumed.',
    paused && state === 'CANCELING' && waitingFor === 'operator' && 'Its clean-ups go on once it is resumed.',
  ];
  const needsSomeone = isBlocked || ['operator', 'store', 'link', 'hold', 'recovery'].includes(waitingFor);
  const title = waitingFor === 'robot' && !mission.robot ? 'Waiting for a robot of its pool' : waitText(waitingFor);
  return h(
    'div',
    { 'data-key': 'wait' },
    notice(
      needsSomeone ? 'WARNING' : 'QUEUED',
      h('span', { class: 'wrap' }, h('strong', {}, `${title}.`), ' ', joined(sentences, ' ')),
    ),
  );
}

/**
 * @param {Mission} mission
 * @param {Robot} robot
 */
function aboutRobot({ id, waitingFor }, robot) {
  const place = robot.queue.indexOf(id) + 1;
  const other = robot.mission && robot.mission !== id && missionLink(robot.mission, 'another mission');
  return [
    ['robot', 'preemption'].includes(waitingFor ?? '') && other && [robotLink(robot.id), ' is on ', other, '.'],
    waitingFor === 'robot' && place > 0 && `This one is number ${place} of ${robot.queueLength} in the queue.`,
    waitingFor === 'hold' &&
      robot.hold && [robotLink(robot.id), ' ', obstacleChips(robot), ' ', holdOrigin(robot.hold)],
    waitingFor === 'link' && [robotLink(robot.id), ` is offline${robot.linkError ? `: ${robot.linkError}` : '.'}`],
  ];
}

/**
 * @param {Mission} mission
 * @param {Resource} resource
 */
function aboutResource({ id }, { name, holders, waiting, waitingCount }) {
  const place = waiting.findIndex(waiter => waiter.mission === id) + 1;
  const shown = holders.slice(0, MAX_HOLDERS).map(holder => missionLink(holder.mission, holder.robot ?? holder.name));
  const others = holders.length > MAX_HOLDERS && `${holders.length - MAX_HOLDERS} more`;
  return (
    place > 0 && [
      `It is number ${place} of ${waitingCount} for `,
      resourceLink(name),
      holders.length > 0 && [', which is with ', joined([...shown, others], ', ')],
      '.',
    ]
  );
}

/** @param {Mission} mission */
function aboutRendezvous({ actions }) {
  return actions
    .filter(({ type }) => type === 'Rendezvous')
    .map(({ inputs }) => `It goes on when ${inputs.parties} parties have come to ${value(inputs.name)}.`);
}
