// @ts-check
import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { clock } from '../lib/format.js';
import { get, newIdempotencyKey, send } from '../service/api.js';
import { queryString } from '../shell/route.js';
import { submitted } from './form.js';
import { shortName } from './links.js';
import { typedValue } from './typed-value.js';

/** @import { MissionPage, MissionSummary } from '../service/types.js' */

/**
 * The latest retry of a failed mission, if it is among the newest missions of its robot.
 * @param {MissionSummary} mission
 * @param {AbortSignal} signal
 */
export async function latestRetry({ id, robot, startedAt, createdAt }, signal) {
  const filter = queryString({ robot: startedAt && robot, createdAfter: createdAt, limit: 1000 });
  /** @type {MissionPage} */
  const page = await get(`missions${filter}`, { signal });
  return page.items.find(other => other.retryOf === id);
}

/**
 * Asks where a failed mission is to go on, and leads to the new mission. Resolves to whether one was made.
 * @param {MissionSummary} mission
 * @param {AbortSignal} signal
 */
export async function retry(mission, signal) {
  const { id, name, robot, startedAt, error } = mission;
  const earlier = await latestRetry(mission, signal);
  const from = h(
    'select',
    {},
    h('option', { value: 'failure' }, `At the step that failed${error?.node ? `: ${error.node}` : ''}`),
    h('option', { value: 'start' }, 'From the start, with the entries it was submitted with'),
  );
  const entries = h('input', { class: 'mono', placeholder: '{"door": "bay-1"}', autocomplete: 'off' });
  const mover = robot && startedAt ? ` ${robot} starts as soon as it is free, even if this failure has held it.` : '';
  const question = {
    title: `Retry “${shortName(name)}”?`,
    text: `A new mission goes on with the same tree. A step inside a Restartable starts that over.${mover}`,
    yes: 'Retry',
    no: 'Not now',
    content: [
      earlier &&
        h('p', { class: 'refusal' }, `It was already retried at ${clock(earlier.createdAt)}, by ${earlier.createdBy}.`),
      field('Go on', from),
      field('Entries to write first, as JSON (optional)', entries),
    ],
  };
  // If an answer is lost and the operator tries again, the key keeps that from making a second mission.
  const headers = { 'Idempotency-Key': newIdempotencyKey() };
  const made = await submitted(question, signal, () => {
    const body = { from: from.value, blackboard: typedValue(entries.value.trim() || '{}') };
    return send('POST', `missions/${id}/retry`, { body, headers });
  });
  if (made && !signal.aborted) {
    location.hash = `/missions/${made.id}`;
  }
  return made !== null;
}
