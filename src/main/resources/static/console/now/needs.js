// @ts-check
import { urgency } from '../fleet/condition.js';
import { keptGrants } from '../site/grants.js';

/** @import { FleetWatch } from '../service/fleet-watch.js' */

const DISMISSED = 'sortie.dismissed';
const MAX_DISMISSED = 1000;

/**
 * What needs an operator.
 * @param {FleetWatch} watch
 */
export function needs(watch) {
  const seen = new Set(dismissed());
  const waiting = watch.waiting.value?.items ?? [];
  const lists = {
    questions: waiting.filter(mission => !waitsForDecision(mission)),
    decisions: waiting.filter(waitsForDecision),
    robots: (watch.robots.value ?? []).filter(urgency).sort((a, b) => urgency(b) - urgency(a)),
    grants: keptGrants(watch.resources.value?.items ?? []),
    failures: (watch.failed.value?.items ?? []).filter(({ id }) => !seen.has(id)),
  };
  const total = Object.values(lists).reduce((sum, list) => sum + list.length, 0);
  const hasMore = watch.waiting.value?.next || (lists.failures.length > 0 && watch.failed.value?.next);
  return { ...lists, tally: total > 0 ? `${total}${hasMore ? '+' : ''}` : '' };
}

/**
 * Sortie gives a reason when it has paused or parked a mission by itself.
 * @param {import('../service/types.js').MissionSummary} mission
 */
function waitsForDecision({ state, waitingFor, waitingReason }) {
  return waitingFor === 'recovery' || (state !== 'RUNNING' && Boolean(waitingReason));
}

/** @returns {string[]} */
function dismissed() {
  return localStorage.getItem(DISMISSED)?.split(' ') ?? [];
}

/**
 * Takes failures off the list, in this browser only.
 * @param {FleetWatch} watch
 * @param {string[]} ids
 */
export function dismiss(watch, ids) {
  localStorage.setItem(DISMISSED, [...dismissed(), ...ids].slice(-MAX_DISMISSED).join(' '));
  watch.announce();
}
