// @ts-check
// Holds, resumes and releases. What one brings about is shown only when the service reports it.
import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { action, confirmed, repeatable, Subjects } from '../lib/feedback.js';
import { request, send } from '../service/api.js';
import { robotPath } from '../service/robots.js';
import { hasOwnHold, holdOrigin, ownHolds } from './condition.js';

/** @import { FleetWatch } from '../service/fleet-watch.js' */
/** @import { Hold, Robot } from '../service/types.js' */

let fleetHoldsSent = 0;

/**
 * A command that fails may still have taken effect, so the fleet is read again in any case.
 * @param {FleetWatch} watch
 * @param {string} path
 * @param {unknown} [body]
 */
export function command(watch, path, body) {
  return send('POST', path, { body }).finally(() => watch.refresh());
}

/** @param {FleetWatch} watch */
export async function holdFleet(watch) {
  const question = {
    title: 'Hold the whole fleet?',
    text: 'Every robot stops and starts nothing, unless its mission overrides holds. This is no emergency stop.',
    yes: 'Hold all robots',
  };
  await askReason(question, watch.signal, reason => sendFleetHold(watch, reason));
}

/**
 * A failure stays in the banner, as robots may be moving that the operator takes for stopped.
 * @param {FleetWatch} watch
 * @param {string} reason
 */
export async function sendFleetHold(watch, reason) {
  const attempt = ++fleetHoldsSent;
  const failure = await command(watch, 'fleet/hold', { reason }).then(
    () => null,
    error => ({ reason, problem: error.message }),
  );
  // A request that hung may fail long after its repeat has succeeded.
  if (attempt === fleetHoldsSent) {
    watch.failedHold = failure;
    watch.announce();
  }
}

/**
 * @param {FleetWatch} watch
 * @param {Hold[]} holds Those that the operator has before them. No other is lifted.
 * @param {AbortSignal} signal
 */
export async function resumeFleet(watch, holds, signal) {
  const question = {
    title: 'Resume the fleet?',
    text: 'Missions and schedules go on at once. Robots that were held one by one stay held.',
    yes: 'Resume all robots',
    no: 'Keep held',
    content: holdOrigins(holds).map(text => h('p', {}, text)),
  };
  if (await confirmed(question, signal)) {
    await command(watch, 'fleet/resume', { holds });
  }
}

/**
 * One outage gives many robots a hold, each with a time of its own, so it is told once.
 * @param {Hold[]} holds
 */
export function holdOrigins(holds) {
  const told = new Map(holds.map(hold => [hold.kind === 'outage' ? hold.reason : hold, hold]));
  return [...told.values()].sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).map(holdOrigin);
}

/**
 * @param {{ title: string, text: string, yes: string }} question
 * @param {AbortSignal} signal
 * @param {(reason: string) => Promise<unknown>} hold
 */
async function askReason(question, signal, hold) {
  const reason = h('input', { maxlength: 1000, autofocus: true, autocomplete: 'off' });
  const onsubmit = action(form => form.closest('dialog').close('yes'));
  const content = h('form', { onsubmit }, field('Reason (optional)', reason));
  if (await confirmed({ ...question, no: 'Not now', content }, signal)) {
    await hold(reason.value.trim());
  }
}

/**
 * Makes the buttons for the robots of a view.
 * @param {FleetWatch} watch
 * @param {AbortSignal} signal
 */
export function robotButtons(watch, signal) {
  const stops = new Subjects(signal);
  watch.subscribe(
    () => stops.note((watch.robots.value ?? []).map(robot => [robot.id, robot.blocked && robot.unconfirmedCancels])),
    signal,
  );

  /**
   * @param {string} label
   * @param {Robot} robot
   * @param {(event: Event) => unknown} onclick
   * @param {Record<string, unknown>} [attributes]
   */
  const button = (label, { id }, onclick, attributes) =>
    h('button', { 'data-key': label, 'aria-label': `${label} ${id}`, onclick, ...attributes }, label);

  /**
   * It also works on a robot that is held, as a second person may have a reason of their own.
   * @param {'Hold' | 'Drain'} label
   * @param {string} text
   * @param {Robot} robot
   */
  function holdButton(label, text, robot) {
    const question = { title: `${label} ${robot.id}?`, text, yes: label };
    const path = `${robotPath(robot.id)}/${label.toLowerCase()}`;
    // A hold that got no answer can be repeated at once.
    const hold = repeatable(() => askReason(question, signal, reason => command(watch, path, { reason })));
    return button(label, robot, hold);
  }

  /** @param {Robot} robot */
  async function release({ id, unconfirmedCancels }) {
    const question = {
      title: `Release ${id}?`,
      text: 'It never confirmed that an action stopped. Release it only if you know that it stands still.',
      yes: 'Release',
      no: 'Keep blocked',
    };
    if (await confirmed(question, stops.signal(id))) {
      await command(watch, `${robotPath(id)}/release`, { actions: unconfirmedCancels });
    }
  }

  /** @param {Robot} robot */
  async function remove({ id }) {
    const question = {
      title: `Remove ${id}?`,
      text: 'Sortie forgets its connection, its credentials and its holds. Its past missions stay.',
      yes: 'Remove robot',
      no: 'Keep it',
    };
    if (await confirmed(question, signal)) {
      await request('DELETE', robotPath(id)).finally(() => watch.refresh());
    }
  }

  return {
    /** @param {Robot} robot */
    remove: robot => button('Remove', robot, action(() => remove(robot)), { class: 'quiet danger' }),
    /** @param {Robot} robot */
    hold: robot => holdButton('Hold', 'It stops its mission, and starts no other.', robot),
    /** @param {Robot} robot */
    drain: robot => holdButton('Drain', 'It finishes its mission, and starts no other.', robot),
    /** @param {Robot} robot */
    resume: robot =>
      button('Resume', robot, action(() => command(watch, `${robotPath(robot.id)}/resume`, { holds: ownHolds(robot) })), {
        disabled: !hasOwnHold(robot),
        'data-guard': hasOwnHold(robot) && JSON.stringify(robot.holds),
      }),
    /** @param {Robot} robot */
    release: robot => robot.blocked && button('Release', robot, action(() => release(robot)), { class: 'danger' }),
  };
}
