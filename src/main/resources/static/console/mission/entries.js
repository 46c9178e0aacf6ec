// @ts-check
import { h, patch } from '../lib/dom.js';
import { empty, entryRow, entryValue } from '../lib/panel.js';

const PAGE = 100;
/** With more entries than this, there is a field to find one. */
const FEW = 12;

/**
 * The entries of the main tree, which has the id 0, or of one use of a subtree.
 * @typedef {{ id: number, name?: string, entries: Map<string, unknown> }} Scope
 */

/** @typedef {(key: string, json: unknown) => unknown} Control */

/** A blackboard's entries by scope. However many there are, each can be found. */
export function entryList() {
  const rows = h('div', {});
  const search = h('input', {
    type: 'search',
    class: 'entry-search',
    placeholder: 'Find an entry',
    'aria-label': 'Find an entry',
    oninput: () => showUpTo(PAGE),
  });
  let limit = PAGE;
  /** @type {Scope[]} */
  let scopes = [];
  /** @type {Control | undefined} */
  let controlOf;

  /** @param {number} count */
  function showUpTo(count) {
    limit = count;
    const words = search.value.trim().toLowerCase();
    const found = scopes.flatMap(scope =>
      [...scope.entries.keys()]
        .filter(key => `${scope.name ?? ''}/${key}`.toLowerCase().includes(words))
        .sort()
        .map(key => ({ scope, key })),
    );
    const row = (/** @type {typeof found[0]} */ { scope, key }, /** @type {number} */ place) => [
      scope.id !== 0 && scope !== found[place - 1]?.scope && h('h4', { class: 'scope wrap' }, `⊞ ${scope.name}`),
      entryRow(key, entryValue(scope.entries.get(key)), scope.id === 0 && controlOf?.(key, scope.entries.get(key))),
    ];
    const rest = found.length - limit;
    search.hidden = !search.value && found.length <= FEW;
    patch(
      rows,
      found.slice(0, limit).map(row),
      found.length === 0 && empty(words ? 'No entry has this in its key.' : 'No entries.'),
      rest > 0 &&
        h('button', { class: 'quiet more', onclick: () => showUpTo(limit + PAGE) }, `Show more (${rest} left)`),
    );
  }

  return {
    element: h('div', {}, search, rows),
    /**
     * @param {Scope[]} now
     * @param {Control} [control] gives what stands beside an entry of the main tree
     */
    draw(now, control) {
      [scopes, controlOf] = [now, control];
      showUpTo(limit);
    },
  };
}
