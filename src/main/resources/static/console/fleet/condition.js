// @ts-check
// What keeps a robot from working, in words.
import { h } from '../lib/dom.js';
import { clock } from '../lib/format.js';
import { chip } from '../lib/status.js';
import { missionLink } from '../mission/links.js';

/** @import { Hold, Robot } from '../service/types.js' */

const MISSION_BY_ID = /mission ([0-9a-f-]{36})/i;

const HOLDS = {
  operator: 'Held',
  fleet: 'Fleet hold',
  outage: 'Held after an outage',
  drain: 'Draining',
  failure: 'Held after a failure',
};

/**
 * The holds that `POST /robots/{id}/resume` lifts.
 * @param {Robot} robot
 */
export const ownHolds = ({ holds }) => holds.filter(hold => hold.kind !== 'fleet');

/** @param {Robot} robot */
export const hasOwnHold = robot => ownHolds(robot).length > 0;

/**
 * From 3 for a robot that may be moving unwatched, to 0 for one that needs nobody.
 * @param {Robot} robot
 */
export function urgency(robot) {
  return robot.blocked ? 3 : robot.link !== 'ONLINE' ? 2 : Number(hasOwnHold(robot));
}

/** @param {Robot} robot */
export function linkChip({ link }) {
  return link === 'ONLINE' ? chip('SUCCESS', 'Online') : chip('FAILURE', 'Offline');
}

/** @param {Robot} robot */
export function blockedChip({ blocked }) {
  return blocked && chip('WARNING', 'Stop not confirmed');
}

/** @param {Robot} robot */
export function holdChips({ holds, mission }) {
  const kinds = [...new Set(holds.map(hold => hold.kind))];
  return kinds.map(kind => chip('PAUSED', kind === 'drain' && !mission ? 'Drained' : HOLDS[kind]));
}

/** @param {Robot} robot */
export function obstacleChips(robot) {
  return [blockedChip(robot), holdChips(robot)];
}

/** @param {Robot} robot */
export function linkProblem({ link, linkError }) {
  return link !== 'ONLINE' && linkError && h('p', { class: 'refusal wrap link-problem' }, linkError);
}

/** @param {Robot} robot */
export function obstacleTexts(robot) {
  const isOneOfSeveral = robot.holds.length > 1;
  return [
    ...ownHolds(robot).map(hold => [isOneOfSeveral && `${HOLDS[hold.kind]}. `, withMissionLinks(holdOrigin(hold))]),
    robot.idleError && `Its idle tree cannot start: ${robot.idleError}`,
  ].map(text => text && h('p', { class: 'muted wrap' }, text));
}

/**
 * The reasons that Sortie gives name a mission by its id, which tells a person nothing.
 * @param {string} text
 */
export function withMissionLinks(text, words = 'a mission') {
  return text.split(MISSION_BY_ID).map((part, place) => (place % 2 ? missionLink(part, words) : part));
}

/** @param {Hold} hold */
export function holdOrigin({ reason, by, at }) {
  const origin = `Since ${clock(at)}${['anonymous', 'sortie'].includes(by) ? '' : `, by ${by}`}`;
  return reason ? `${origin}: ${reason}${/[.!?]$/.test(reason) ? '' : '.'}` : `${origin}.`;
}
