// @ts-check
// A row for each kind of need, with its actions.
import { command, robotButtons } from '../fleet/commands.js';
import { hasOwnHold, linkChip, linkProblem, obstacleChips, obstacleTexts } from '../fleet/condition.js';
import { h } from '../lib/dom.js';
import { action, confirmed, Subjects } from '../lib/feedback.js';
import { clock, count } from '../lib/format.js';
import { failureText, waitText } from '../lib/status.js';
import { cancelQuestion } from '../mission/cancel.js';
import { missionLink, robotLink } from '../mission/links.js';
import { answerControls } from '../mission/questions.js';
import { retry } from '../mission/retry.js';
import { session } from '../service/session.js';
import { queryString } from '../shell/route.js';
import { grantKey, releaseGrant } from '../site/grants.js';
import { dismiss, needs } from './needs.js';

/** @import { MissionSummary, Question, Robot } from '../service/types.js' */
/** @import { Grant } from '../site/grants.js' */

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
      ...grants.map(grant => [grantKey(grant), true]),
    ]);
  }, signal);

  /** @param {MissionSummary} mission */
  async function cancel(mission) {
    if (await confirmed(cancelQuestion(mission), subjects.signal(mission.id))) {
      await command(watch, `missions/${mission.id}/cancel`);
    }
  }

  /** @param {Grant} grant */
  const release = grant => releaseGrant(grant, subjects.signal(grantKey(grant))).finally(() => watch.refresh());

  /** @param {MissionSummary} failure */
  async function retryAndDismiss(failure) {
    if (await retry(failure, signal)) {
      dismiss(watch, [failure.id]);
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
        [
          h('strong', {}, question.question),
          h('p', { class: 'muted' }, missionLink(mission.id, mission.name), onRobot(mission)),
        ],
        session.maySteer() && answerControls(mission.id, question),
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
            h('strong', {}, robotLink(robot.id)),
            robot.link !== 'ONLINE' && linkChip(robot),
            obstacleChips(robot),
          ),
          linkProblem(robot),
          obstacleTexts(robot),
        ],
        [
          robot.link !== 'ONLINE' &&
            (robot.mission || robot.queueLength > 0) &&
            h('a', { class: 'button', href: `#/missions${queryString({ robot: robot.id })}` }, 'Its missions'),
          session.maySteer() && [robots.release(robot), robots.hold(robot), hasOwnHold(robot) && robots.resume(robot)],
        ],
      ),

    /** @param {Grant} grant */
    grant: grant =>
      row(
        grantKey(grant),
        [
          h('strong', {}, grant.resource.name),
          h(
            'p',
            { class: 'muted' },
            `${grant.holder.robot ?? 'A robot'} may still stand in it after the mission “`,
            missionLink(grant.holder.mission, grant.holder.name),
            '”.',
            grant.resource.waitingCount > 0 && ` It keeps ${count(grant.resource.waitingCount, 'mission')} waiting.`,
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
          session.maySteer() && h('button', { onclick: action(() => retryAndDismiss(mission)) }, 'Retry'),
          guarded('Dismiss', mission.id, () => dismiss(watch, [mission.id])),
        ],
      ),
  };
}

/** @param {MissionSummary} mission */
const onRobot = ({ robot }) => robot && ` on ${robot}`;

/**
 * @param {MissionSummary} mission
 * @param {string} text
 */
function missionText(mission, text, when = '') {
  return [
    h(
      'p',
      {},
      h('strong', {}, missionLink(mission.id, mission.name)),
      h('span', { class: 'muted' }, onRobot(mission), when),
    ),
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
