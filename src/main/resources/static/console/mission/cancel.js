// @ts-check
// What an operator is asked before a mission is canceled.
import { shortName } from './links.js';

/** @import { MissionSummary } from '../service/types.js' */

export const CLEANUPS_RUN = 'Clean-ups that are due still run, and may move the robot.';

/**
 * @param {MissionSummary} mission
 * @param {boolean} mayHaveCleanups false only if its tree is known to have none
 */
export function cancelQuestion({ name, robot, startedAt }, mayHaveCleanups = true) {
  const effects = [
    !startedAt && 'It has not started.',
    startedAt && robot && `${robot} stops what it is doing.`,
    startedAt && mayHaveCleanups && CLEANUPS_RUN,
    'A canceled mission cannot be resumed.',
  ];
  return {
    title: `Cancel “${shortName(name)}”?`,
    text: effects.filter(text => text).join(' '),
    yes: 'Cancel mission',
    no: 'Keep it',
  };
}

/** @param {MissionSummary} mission */
export function forceQuestion({ name }) {
  return {
    title: `Cancel “${shortName(name)}” by force?`,
    text: 'It waits for no uninterruptible step, and its clean-ups are skipped or stopped. The robot stays as it is.',
    yes: 'Cancel by force',
    no: 'Let it finish',
  };
}
