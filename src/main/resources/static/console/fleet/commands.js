// @ts-check
// Holds, resumes and releases. What one brings about is shown only when the service reports it.
import { h } from '../lib/dom.js';
import { action, confirmed, repeatable, Subjects } from '../lib/feedback.js';
import { pathOf, send } from '../service/api.js';
import { hasOwnHold } from './condition.js';

/** @import { FleetWatch } from '../service/fleet-watch.js' */
/** @import { Robot } from '../service/types.js' */

/** @param {string} id */
export const robotPath = id => pathOf('robots', id);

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
export function holdFleet(watch) {
  const question = {
    title: 'Hold the whole fleet?',
    text: 'Every robot stops and starts nothing, unless its mission overrides holds. This is no emergency stop.',
    yes: 'Hold all robots',
  };
  return holdWithReason(watch, 'fleet/hold', question, watch.signal);
}

/**
 * @param {FleetWatch} watch
 * @param {AbortSignal} signal
 */
export async function resumeFleet(watch, signal) {
  const question = {
    title: 'Resume the fleet?',
    text: 'Robots go on with their missions at once. Those that were held one by one stay held.',
    yes: 'Resume all robots',
    no: 'Keep held',
  };
  if (await confirmed(question, signal)) {
    await command(watch, 'fleet/resume');
  }
}

/**
 * @param {FleetWatch} watch
 * @param {string} path
 * @param {{ title: string, text: string, yes: string }} question
 * @param {AbortSignal} signal
 */
async function holdWithReason(watch, path, question, signal) {
  const reason = h('input', { maxlength: 1000, autofocus: true, autocomplete: 'off' });
  const onsubmit = action(form => form.closest('dialog').close('yes'));
  const content = h('form', { onsubmit }, h('label', { class: 'field' }, 'Reason (optional)', reason));
  if (await confirmed({ ...question, no: 'Not now', content }, signal)) {
    await command(watch, path, { reason: reason.value.trim() });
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
   * @param {Record<string, unknown>} attributes
   */
  const button = (label, { id }, onclick, attributes) =>
    h('button', { 'data-key': label, 'aria-label': `${label} ${id}`, onclick, ...attributes }, label);

  /**
   * @param {'Hold' | 'Drain'} label
   * @param {string} text
   * @param {Robot} robot
   * @param {boolean} disabled
   */
  function holdButton(label, text, robot, disabled) {
    const question = { title: `${label} ${robot.id}?`, text, yes: label };
    const path = `${robotPath(robot.id)}/${label.toLowerCase()}`;
    // A hold that got no answer can be repeated at once.
    const hold = repeatable(() => holdWithReason(watch, path, question, signal));
    return button(label, robot, hold, { disabled });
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

  return {
    /** @param {Robot} robot */
    hold: robot =>
      holdButton('Hold', 'It stops its mission, and starts no other.', robot, robot.hold?.kind === 'operator'),
    /** @param {Robot} robot */
    drain: robot =>
      holdButton('Drain', 'It finishes its mission, and starts no other.', robot, robot.hold?.kind === 'drain'),
    /** @param {Robot} robot */
    resume: robot =>
      button('Resume', robot, action(() => command(watch, `${robotPath(robot.id)}/resume`)), {
        disabled: !hasOwnHold(robot),
        'data-guard': hasOwnHold(robot) && JSON.stringify(robot.hold),
      }),
    /** @param {Robot} robot */
    release: robot => robot.blocked && button('Release', robot, action(() => release(robot)), { class: 'danger' }),
  };
}
