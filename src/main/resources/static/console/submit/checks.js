// @ts-check
import { latestOnly, sleep } from '../lib/timing.js';
import { patiently, send } from '../service/api.js';

/** @typedef {import('./types.js').Body} Body */
/** @typedef {import('./types.js').Validation} Validation */

export const TYPING_MILLIS = 300;

/**
 * @param {Body} body
 * @param {AbortSignal} signal
 * @returns {Promise<Validation>}
 */
export function validate(body, signal) {
  return patiently(() => send('POST', 'trees/validate?nodes=true', { body, signal }), signal);
}

/**
 * Returns a function that has a form validated after a pause. Only the latest call's outcome is told.
 * @param {object} form
 * @param {(signal: AbortSignal) => Promise<Validation>} form.check
 * @param {(validation: Validation) => void} form.onChecked
 * @param {(error: Error) => void} form.onRefused
 * @param {AbortSignal} signal
 * @returns {(pauseMillis: number) => Promise<void>}
 */
export function checker({ check, onChecked, onRefused }, signal) {
  const nextSignal = latestOnly(signal);
  return async pauseMillis => {
    const current = nextSignal();
    try {
      await sleep(pauseMillis, current);
      current.throwIfAborted();
      const validation = await check(current);
      current.throwIfAborted();
      onChecked(validation);
    } catch (error) {
      if (!current.aborted) {
        onRefused(/** @type {Error} */ (error));
      }
    }
  };
}
