// @ts-check

/** @import { Robot } from '../service/types.js' */

/**
 * The gravest that can be said of a robot, with its mark.
 * @param {Robot} robot
 */
export function robotState({ blocked, link, hold, mission }) {
  if (blocked) {
    return { mark: 'WARNING', text: 'Blocked' };
  }
  if (link !== 'ONLINE') {
    return { mark: 'FAILURE', text: 'Offline' };
  }
  if (hold) {
    return { mark: 'PAUSED', text: hold.kind !== 'drain' ? 'Held' : mission ? 'Draining' : 'Drained' };
  }
  return mission ? { mark: 'RUNNING', text: 'On a mission' } : { mark: 'SUCCESS', text: 'Free' };
}
