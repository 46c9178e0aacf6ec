// @ts-check
// What the confirmation of a batch command says: its effect, and what keeps each of its missions still.
import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { chip, waitText } from '../lib/status.js';
import { CLEANUPS_RUN } from '../mission/cancel.js';
import { joined, shortName } from '../mission/links.js';
import { get } from '../service/api.js';
import { queryString } from '../shell/route.js';

/** @import { MissionPage, MissionSummary } from '../service/types.js' */
/** @import { Item } from './batch.js' */

/** Together as many missions as a batch takes. */
const [PAGE, MAX_PAGES] = [1000, 10];

const EFFECTS = {
  pause: 'A paused mission stops its robot, and keeps it.',
  upgrade: 'An upgrade gives a mission the latest versions of its library trees. It keeps its place in the tree.',
  cancel: `A canceled mission cannot be resumed. ${CLEANUPS_RUN}`,
};

/**
 * @param {keyof typeof EFFECTS | 'resume'} command
 * @param {Item[]} items
 * @param {import('./filter.js').Filter} filter
 * @param {AbortSignal} signal
 */
export async function batchPreview(command, items, filter, signal) {
  const paused = items.some(({ state }) => state === 'PAUSED') ? await readPaused(filter, signal) : undefined;
  const rows = items.map(item => row(item, paused?.get(item.id)));
  const keptBack = items.filter(({ id }) => ['hold', 'preemption'].includes(paused?.get(id)?.waitingFor ?? '')).length;
  return {
    text: command === 'resume' ? resumeEffect(items.length - keptBack, keptBack) : EFFECTS[command],
    content: h('ul', { class: 'batch-list', tabindex: 0 }, rows),
  };
}

/**
 * A batch's items do not say what a mission waits for.
 * @param {import('./filter.js').Filter} filter
 * @param {AbortSignal} signal
 */
async function readPaused(filter, signal) {
  /** @type {Map<string, MissionSummary>} */
  const paused = new Map();
  /** @type {string | null} */
  let cursor = '';
  for (let pages = 0; pages < MAX_PAGES && cursor !== null; pages++) {
    /** @type {MissionPage} */
    const page = await get(`missions${queryString({ ...filter, state: 'PAUSED', limit: PAGE, cursor })}`, { signal });
    page.items.forEach(mission => paused.set(mission.id, mission));
    cursor = page.next;
  }
  return paused;
}

/**
 * @param {number} free
 * @param {number} keptBack
 */
function resumeEffect(free, keptBack) {
  const sentences = [
    free === 1 && '1 mission goes on at once, from wherever its robot is now.',
    free > 1 && `${count(free, 'mission')} go on at once, from wherever their robots are now.`,
    keptBack > 0 &&
      `${count(keptBack, 'mission')} will stay still for now, as Resume lifts neither a hold nor a preemption.`,
  ];
  return sentences.filter(sentence => sentence).join(' ');
}

/**
 * @param {Item} item
 * @param {Partial<MissionSummary>} summary
 */
function row({ id, name, robot, state }, { waitingFor, waitingReason } = {}) {
  const notes = joined([robot, waitingFor && waitingFor !== 'operator' && waitText(waitingFor), waitingReason]);
  return h(
    'li',
    {},
    h(
      'div',
      { class: 'row' },
      h('span', { class: 'grow wrap' }, shortName(name || id)),
      waitingReason ? chip('WARNING', 'To decide') : chip(state),
    ),
    notes.length > 0 && h('div', { class: 'muted small' }, notes),
  );
}
