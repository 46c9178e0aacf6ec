// @ts-check

/** @import { Robot } from '../service/types.js' */

const ORDER = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {{ id: string }} a
 * @param {{ id: string }} b
 */
export const byId = (a, b) => ORDER.compare(a.id, b.id);

/**
 * The gravest that can be said of a robot, with its mark.
 * @param {Robot} robot
 */
export function robotState({ blocked, link, hold, mission }) {
  if (blocked) {
    return { mark: 'FAILURE', text: 'Blocked' };
  }
  if (link !== 'ONLINE') {
    return { mark: 'HALTED', text: 'Offline' };
  }
  if (hold) {
    return { mark: 'PAUSED', text: hold.kind === 'drain' ? 'Drained' : 'Held' };
  }
  return mission ? { mark: 'RUNNING', text: 'On a mission' } : { mark: 'SUCCESS', text: 'Free' };
}
