// @ts-check
import { confirmed } from '../lib/feedback.js';
import { pathOf, send } from '../service/api.js';

/** @import { Resource } from '../service/types.js' */
/** @typedef {{ resource: Resource, holder: Resource['holders'][number] }} Grant */

/**
 * The grants that robots keep after their missions have ended.
 * @param {Resource[]} resources
 * @returns {Grant[]}
 */
export const keptGrants = resources =>
  resources.flatMap(resource => resource.holders.filter(holder => holder.kept).map(holder => ({ resource, holder })));

/**
 * Tells a grant from a later one of the same resource.
 * @param {Grant} grant
 */
export const grantKey = ({ resource, holder }) => `${resource.name} ${holder.mission} ${holder.since}`;

/**
 * Asks, and then releases this grant and no other.
 * @param {Grant} grant
 * @param {AbortSignal} signal aborts when the grant has ended
 */
export async function releaseGrant({ resource, holder }, signal) {
  const question = {
    title: `Release ${resource.name}?`,
    text: `Do this only if you know that ${holder.robot ?? holder.name} has left it. The next robot may enter at once.`,
    yes: 'Release it',
    no: 'Keep it taken',
  };
  if (await confirmed(question, signal)) {
    const body = { robot: holder.robot ?? undefined, mission: holder.mission };
    await send('POST', `${pathOf('resources', resource.name)}/release`, { body });
  }
}
