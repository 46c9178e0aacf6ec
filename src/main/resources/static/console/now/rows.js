// @ts-check
// A row for each kind of need, with its actions.
import { command, robotButtons } from '../fleet/commands.js';
import { hasOwnHold, linkChip, obstacleChips, obstacleTexts } from '../fleet/condition.js';
import { h } from '../lib/dom.js';
import { action, confirmed, Subjects } from '../lib/feedback.js';
import { clock, count } from '../lib/format.js';
import { failureText, waitText } from '../lib/status.js';
import { get } from '../service/api.js';
import { session } from '../service/session.js';
import { queryString } from '../shell/route.js';
import { dismiss, needs } from './needs.js';

/** @import { MissionPage, MissionSummary, Question, Resource, Robot } from '../service/types.js' */

/** @typedef {{ resource: Resource, holder: Resource['holders'][number] }} Grant */

/**
 * @param {import('../service/fleet-watch.js').FleetWatch} watch
 * @param {AbortSignal} signal
 */
export function needRows(watch, signal) {
  const robots = robotButtons(watch, signal);
  const subjects = new Subjects(signal);
  watch.subscribe(() => {
    const { decisions, grants } = needs(watch);
    subjects.note([
      ...decisions.map(({ id, state, waitingReason }) => [id, [state, waitingReason]]),
      ...grants.map(grant => [keyOf(grant), grant.holder.since]),
    ]);
  }, signal);

  /**
   * @param {MissionSummary} mission
   * @param {Question} question
   */
  function answers({ id }, question) {
    /** @param {string} answer */
    const give = answer => command(watch, `missions/${id}/answer`, { question: question.id, answer });
    return question.options.length
      ? question.options.map(option => guarded(option, question.id, () => give(option)))
      : h(
          'form',
          { class: 'row grow', onsubmit: action(form => give(form.elements.answer.value)) },
          h('input', { class: 'grow', name: 'answer', 'aria-label': 'Answer', autocomplete: 'off', required: true }),
          h('button', { class: 'solid', 'data-guard': question.id }, 'Answer'),
        );
  }

  /** @param {MissionSummary} mission */
  async function cancel({ id, name }) {
    const question = {
      title: `Cancel “${name}”?`,
      text: 'Its clean-ups run, if it has any. A canceled mission cannot be resumed.',
      yes: 'Cancel mission',
      no: 'Keep it',
    };
    if (await confirmed(question, subjects.signal(id))) {
      await command(watch, `missions/${id}/cancel`);
    }
  }

  /** @param {Grant} grant */
  async function release(grant) {
    const { resource, holder } = grant;
    const question = {
      title: `Release ${resource.name}?`,
      text: `Do so only if you know that ${holder.robot ?? holder.name} has left it. The next robot may enter at once.`,
      yes: 'Release',
      no: 'Keep it taken',
    };
    if (await confirmed(question, subjects.signal(keyOf(grant)))) {
      const body = { robot: holder.robot ?? undefined, mission: holder.mission };
      await command(watch, `resources/${encodeURIComponent(resource.name)}/release`, body);
    }
  }

  /**
   * The service takes a second retry once the first has ended, and the robot would then do the work twice.
   * @param {MissionSummary} mission
   */
  async function retry({ id, name, robot, endedAt }) {
    /** @type {MissionPage} */
    const later = await get(`missions${queryString({ name: name.trim(), createdAfter: endedAt, limit: 1000 })}`);
    const earlier = later.items.find(mission => mission.retryOf === id);
    const question = {
      title: `Retry “${name}”?`,
      text: earlier
        ? `It was retried at ${clock(earlier.createdAt)} already. Another retry does those steps again.`
        : `A new mission goes on at the step that failed${robot ? `, from wherever ${robot} is now` : ''}.`,
      yes: earlier ? 'Retry again' : 'Retry mission',
      no: 'Not now',
    };
    if (await confirmed(question, signal)) {
      await command(watch, `missions/${id}/retry`);
      dismiss(watch, [id]);
    }
  }

  return {
    /**
     * @param {MissionSummary} mission
     * @param {Question} question
     */
    question: (mission, question) =>
      row(
        `${mission.id} ${question.id}`,
        [h('strong', {}, question.question), h('p', { class: 'muted' }, missionLink(mission), onRobot(mission))],
        session.maySteer() && answers(mission, question),
      ),

    /** @param {MissionSummary} mission */
    waiting: mission => row(mission.id, missionText(mission, waitText(mission.waitingFor)), false),

    /** @param {MissionSummary} mission */
    decision: mission =>
      row(
        mission.id,
        missionText(mission, mission.waitingReason ?? waitText(mission.waitingFor)),
        session.maySteer() && [
          mission.waitingFor === 'operator' &&
            guarded('Resume', mission.waitingReason, () => command(watch, `missions/${mission.id}/resume`)),
          h('button', { class: 'danger', 'data-key': 'cancel', onclick: action(() => cancel(mission)) }, 'Cancel'),
        ],
      ),

    /** @param {Robot} robot */
    robot: robot =>
      row(
        robot.id,
        [
          h(
            'div',
            { class: 'row wrapping' },
            h('a', { class: 'need-name', href: `#/robots${queryString({ find: robot.id })}` }, robot.id),
            robot.link !== 'ONLINE' && linkChip(robot),
            obstacleChips(robot),
          ),
          obstacleTexts(robot),
        ],
        [
          robot.link !== 'ONLINE' &&
            (robot.mission || robot.queueLength > 0) &&
            h('a', { class: 'button', href: `#/missions${queryString({ robot: robot.id })}` }, 'Its missions'),
          session.maySteer() && [
            robots.release(robot),
            hasOwnHold(robot) ? robots.resume(robot) : !robot.hold && robots.hold(robot),
          ],
        ],
      ),

    /** @param {Grant} grant */
    grant: grant =>
      row(
        keyOf(grant),
        [
          h('strong', {}, grant.resource.name),
          h(
            'p',
            { class: 'muted' },
            `${grant.holder.robot ?? 'A robot'} may still stand in it after `,
            missionLink({ id: grant.holder.mission, name: grant.holder.name }),
            `. ${count(grant.resource.waitingCount, 'mission')} waiting.`,
          ),
        ],
        session.maySteer() &&
          h(
            'button',
            { class: 'danger', 'aria-label': `Release ${grant.resource.name}`, onclick: action(() => release(grant)) },
            'Release',
          ),
      ),

    /** @param {MissionSummary} mission */
    failure: mission =>
      row(
        mission.id,
        missionText(mission, mission.error ? failureText(mission.error) : '', ` at ${clock(mission.endedAt)}`),
        [
          session.maySteer() && h('button', { onclick: action(() => retry(mission)) }, 'Retry'),
          guarded('Dismiss', mission.id, () => dismiss(watch, [mission.id])),
        ],
      ),
  };
}

/** @param {Grant} grant */
const keyOf = ({ resource, holder }) => `${resource.name} ${holder.mission}`;

/** @param {{ id: string, name: string }} mission */
const missionLink = ({ id, name }, attributes = {}) => h('a', { href: `#/missions/${id}`, ...attributes }, name || id);

/** @param {MissionSummary} mission */
const onRobot = ({ robot }) => robot && ` on ${robot}`;

/**
 * @param {MissionSummary} mission
 * @param {string} text
 */
function missionText(mission, text, when = '') {
  return [
    h('p', {}, missionLink(mission, { class: 'need-name' }), h('span', { class: 'muted' }, onRobot(mission), when)),
    h('p', { class: 'muted' }, text),
  ];
}

/**
 * A button that acts without asking.
 * @param {string} label
 * @param {string | undefined} subject
 * @param {() => unknown} handler
 */
function guarded(label, subject, handler) {
  return h('button', { 'data-key': label, 'data-guard': subject ?? '', onclick: action(handler) }, label);
}

/**
 * @param {string} key
 * @param {unknown} text
 * @param {unknown} actions
 */
function row(key, text, actions) {
  return h(
    'li',
    { class: 'need', 'data-key': key },
    h('div', { class: 'need-text wrap' }, text),
    h('div', { class: 'row wrapping need-actions' }, actions),
  );
}
