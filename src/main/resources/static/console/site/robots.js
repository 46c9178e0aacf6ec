// @ts-check
import { shownState } from '../lib/status.js';

/** @import { Robot } from '../service/types.js' */

/**
 * The gravest that can be said of a robot, with its mark.
 * @param {Robot} robot
 */
export function robotState({ blocked, link, hold, mission, currentMission }) {
  if (blocked) {
    return { mark: 'WARNING', text: 'Blocked' };
  }
  if (link !== 'ONLINE') {
    return { mark: 'FAILURE', text: 'Offline' };
  }
  if (hold) {
    return { mark: 'PAUSED', text: hold.kind !== 'drain' ? 'Held' : mission ? 'Draining' : 'Drained' };
  }
  return mission ? missionState(currentMission) : { mark: 'SUCCESS', text: 'Free' };
}

/** @param {Robot['currentMission']} mission A parked one is not given. */
function missionState(mission) {
  if (!mission || shownState(mission) === 'WARNING') {
    return { mark: 'WARNING', text: 'Held up' };
  }
  if (mission.state === 'PAUSED') {
    return { mark: 'PAUSED', text: 'Paused' };
  }
  if (mission.waitingFor === 'operator') {
    return { mark: 'PAUSED', text: 'Waiting for an operator' };
  }
  return { mark: mission.state === 'QUEUED' ? 'QUEUED' : 'RUNNING', text: 'On a mission' };
}
