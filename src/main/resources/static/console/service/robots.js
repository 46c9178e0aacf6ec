// @ts-check
import { byName } from '../lib/format.js';
import { get, pathOf } from './api.js';

/** @import { Robot } from './types.js' */

/** @param {string} id */
export const robotPath = id => pathOf('robots', id);

/**
 * All robots, in the order of their names.
 * @param {AbortSignal} signal
 */
export async function readRobots(signal) {
  /** @type {Robot[]} */
  const robots = (await get('robots', { signal })).items;
  return robots.sort((a, b) => byName(a.id, b.id));
}

/**
 * The robots that have all of these labels.
 * @param {Robot[]} robots
 * @param {Record<string, string>} [labels]
 */
export function withLabels(robots, labels = {}) {
  return robots.filter(robot => Object.entries(labels).every(([name, value]) => robot.labels[name] === value));
}
