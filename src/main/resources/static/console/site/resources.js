// @ts-check
import { h } from '../lib/dom.js';
import { action, Subjects } from '../lib/feedback.js';
import { clock } from '../lib/format.js';
import { chip } from '../lib/status.js';
import { joined, missionLink, robotLink } from '../mission/links.js';
import { get } from '../service/api.js';
import { session } from '../service/session.js';
import { cardList, section } from './frame.js';
import { grantKey, keptGrants, releaseGrant } from './grants.js';

/** @import { Claim, Resource } from '../service/types.js' */
/** @import { Grant } from './grants.js' */

const SHOWN_HOLDERS = 8;
const SHOWN_WAITERS = 8;

/** @param {import('../shell/pages.js').Visit} visit */
export function showResources(visit) {
  const { signal } = visit;
  const grants = new Subjects(signal);
  const view = cardList(visit, {
    title: 'Resources',
    finds: 'a resource',
    whenEmpty: 'There are no resources. An admin adds a lift, an aisle or a charger with PUT /resources/{name}.',
    async read() {
      /** @type {Resource[]} */
      const resources = (await get('resources', { signal })).items;
      grants.note(keptGrants(resources).map(grant => [grantKey(grant), true]));
      return { items: resources };
    },
    nameOf: resource => resource.name,
    card: resource => card(resource, release),
  });

  /** @param {Grant} grant */
  function release(grant) {
    return releaseGrant(grant, grants.signal(grantKey(grant))).finally(() => void view.refresh());
  }
}

/**
 * @param {Resource} resource
 * @param {(grant: Grant) => unknown} release
 */
function card(resource, release) {
  const { name, capacity, holders, waiting, waitingCount } = resource;
  const kept = holders.filter(holder => holder.kept);
  const using = holders.filter(holder => !holder.kept);
  const taken = `${holders.length} of ${capacity} taken`;
  const releaseButton = (/** @type {typeof holders[0]} */ holder) =>
    session.maySteer() &&
    h(
      'button',
      {
        class: 'danger',
        'data-guard': grantKey({ resource, holder }),
        onclick: action(() => release({ resource, holder })),
      },
      'Release',
    );
  const waiterRow = (/** @type {typeof waiting[0]} */ waiter) => {
    const others = waiter.resources.filter(other => other !== name);
    return row(waiter, [
      waiter.priority !== 0 && `priority ${waiter.priority}`,
      others.length > 0 && `with ${others.join(', ')}`,
    ]);
  };
  return [
    h(
      'div',
      { class: 'row spread' },
      h('h2', { class: 'wrap' }, name),
      holders.length ? chip(kept.length ? 'WARNING' : 'RUNNING', taken) : chip('SUCCESS', 'Free'),
    ),
    holders.length === 0 && h('p', { class: 'muted' }, `Room for ${capacity}`),
    section(
      'Kept by a robot that may still be inside',
      kept.slice(0, SHOWN_HOLDERS).map(holder => row(holder, [], releaseButton(holder))),
      kept.length,
    ),
    section(
      'In use',
      using.slice(0, SHOWN_HOLDERS).map(holder => row(holder, [])),
      using.length,
    ),
    section('Waiting, in this order', waiting.slice(0, SHOWN_WAITERS).map(waiterRow), waitingCount),
  ];
}

/**
 * @param {Claim} claim
 * @param {unknown[]} facts
 * @param {unknown} [control]
 */
function row({ mission, name, robot, since }, facts, control) {
  return h(
    'li',
    { 'data-key': mission },
    h(
      'span',
      { class: 'wrap grow' },
      joined([robot && robotLink(robot), missionLink(mission, name)]),
      h('span', { class: 'muted small below' }, joined([`since ${clock(since)}`, ...facts])),
    ),
    control,
  );
}
