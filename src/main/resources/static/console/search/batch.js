// @ts-check
// A command for all missions of a search. It goes only to those that the confirmation has listed.
import { h, patch } from '../lib/dom.js';
import { action, confirmed, notice } from '../lib/feedback.js';
import { count, word } from '../lib/format.js';
import { missionLink } from '../mission/links.js';
import { send } from '../service/api.js';
import { batchPreview } from './batch-preview.js';

/** @import { Filter } from './filter.js' */

/**
 * @typedef {{ id: string, name: string, robot: string | null, state: string, status?: number, detail?: string }} Item
 */

/** Each command, with the states in which a mission can take it. */
const COMMANDS = {
  // One that a hold or a preemption has paused takes a pause too, and then stays paused.
  pause: { states: ['RUNNING', 'PAUSED'], done: 'Paused' },
  resume: { states: ['PAUSED'], done: 'Resumed' },
  upgrade: { states: ['QUEUED', 'PAUSED'], done: 'Upgraded' },
  cancel: { states: ['QUEUED', 'RUNNING', 'PAUSED'], done: 'Canceled' },
};
const MAX_REFUSALS = 20;

/**
 * @param {() => Filter} currentFilter
 * @param {() => AbortSignal} currentSignal Its signal aborts when the filter changes.
 * @param {() => void} onDone
 */
export function batchCommands(currentFilter, currentSignal, onDone) {
  const outcome = h('div', { role: 'status', 'aria-label': 'Outcome' });

  /** @param {keyof typeof COMMANDS} command */
  async function give(command) {
    const { states, done } = COMMANDS[command];
    const signal = currentSignal();
    const wanted = currentFilter().state?.toUpperCase().split(',');
    const filter = { ...currentFilter(), state: states.filter(state => wanted?.includes(state) ?? true) };
    /** @type {(fields: object) => Promise<(Item & { changed?: boolean })[]>} */
    const batch = async fields =>
      (await send('POST', 'missions/batch', { body: { filter, command, ...fields } })).items;
    patch(outcome);
    const tried = filter.state.length > 0 ? await batch({ dryRun: true }) : [];
    const shown = tried.filter(item => !isRefused(item) && item.changed !== false);
    if (shown.length === 0) {
      report('QUEUED', `There is no mission to ${command} in this search.`, tried.filter(isRefused));
      return;
    }
    const yes = `${word(command)} ${count(shown.length, 'mission')}`;
    const { text, content } = await batchPreview(command, shown, currentFilter(), signal);
    if (await confirmed({ title: `${yes}?`, text, yes, no: 'Not now', content }, signal)) {
      const answered = await batch({ ids: shown.map(({ id }) => id) }).finally(onDone);
      const taken = answered.filter(item => !isRefused(item) && item.changed !== false).length;
      const gone = shown.length - answered.length;
      const leftOut = gone > 0 ? ` ${gone} no longer fitted, and got no command.` : '';
      report(
        taken === shown.length ? 'SUCCESS' : 'WARNING',
        `${done} ${count(taken, 'mission')}.${leftOut}`,
        [...tried, ...answered].filter(isRefused),
      );
    }
  }

  /**
   * @param {string} state
   * @param {string} text
   * @param {Item[]} refused
   */
  function report(state, text, refused) {
    const lines = refused
      .slice(0, MAX_REFUSALS)
      .map(({ id, name, detail }) => h('li', {}, missionLink(id, name || id), `: ${detail}`));
    const refusals = refused.length > 0 && [` ${refused.length} refused:`, h('ul', {}, lines)];
    patch(outcome, notice(refusals ? 'WARNING' : state, h('div', { class: 'wrap' }, text, refusals)));
  }

  const commands = /** @type {(keyof typeof COMMANDS)[]} */ (Object.keys(COMMANDS));
  const buttons = h(
    'div',
    { class: 'row wrapping batch', role: 'group', 'aria-label': 'All missions found' },
    h('span', { class: 'muted' }, 'All found:'),
    commands.map(command =>
      h(
        'button',
        { class: command === 'cancel' && 'danger', onclick: action(() => give(command)) },
        `${word(command)}…`,
      ),
    ),
  );
  return { buttons, outcome };
}

/** @param {Item} item */
const isRefused = ({ status = 200 }) => status !== 200;
