// @ts-check
import { h } from '../lib/dom.js';
import { count, shorten } from '../lib/format.js';
import { loadJsDiff } from '../lib/jsdiff.js';
import { empty } from '../lib/panel.js';
import { outlineLines } from '../tree/model.js';
import { TreeView } from '../tree/tree-view.js';
import { findings } from './form.js';
import { placeIn } from './swap-place.js';

const MAX_CHANGES = 1000;
const MAX_ROWS = 200;

/** @typedef {{ id: number, type: string, name: string }} Outline */

/**
 * The tree that a mission would get, with what differs from its present one. Call `draw` once `element` is on the page.
 * @param {Outline[]} present
 * @param {Outline[]} next
 * @param {import('../submit/types.js').Diagnostic[]} warnings
 */
export async function treePreview(present, next, warnings) {
  if (next.length === 0) {
    throw new Error('The tree is too large for a preview. PUT /missions/{id}/tree swaps it without one.');
  }
  const { diffArrays } = await loadJsDiff();
  const [before, after] = [outlineLines(present), outlineLines(next)];
  // The search takes the square of the changes' number. Past the limit, the whole tree counts as replaced.
  const limit = /** @type {object} */ ({ maxEditLength: MAX_CHANGES });
  const parts = diffArrays(before, after, limit) ?? [
    { value: before, removed: true },
    { value: after, added: true },
  ];
  const place = placeIn(present, next);
  const changed = new Set();
  let id = 0;
  const rows = parts.flatMap(({ value, added, removed }) =>
    value.flatMap(line => {
      id += removed ? 0 : 1;
      if (added) {
        changed.add(id);
      }
      const tag = /** @type {'ins' | 'del'} */ (added ? 'ins' : 'del');
      return added || removed ? [{ tag, line, isSkipped: added && place.passed.has(id) }] : [];
    }),
  );
  const picture = h('div', { class: 'swap-picture' });
  return {
    element: h(
      'div',
      { class: 'swap' },
      picture,
      h('p', { class: 'small' }, changed.size > 0 && 'Dashed nodes are new or changed. ', placeText(place)),
      h(
        'div',
        { class: 'swap-lines mono', role: 'group', 'aria-label': 'Changes' },
        rows.slice(0, MAX_ROWS).map(changedLine),
        rows.length > MAX_ROWS && empty(count(rows.length - MAX_ROWS, 'more line')),
        rows.length === 0 && empty('Its nodes and their ports are the same as now.'),
      ),
      warnings.length > 0 && findings(warnings),
    ),
    /** @param {AbortSignal} signal */
    draw(signal) {
      const tree = new TreeView({ onSelect: () => {}, signal, hasStatuses: false });
      picture.append(tree.element);
      tree.setNodes(
        next.map(node => ({
          ...node,
          isChanged: changed.has(node.id),
          ...(changed.has(node.id) && place.passed.has(node.id) && { status: 'SKIPPED' }),
          ...(place.goesOn.has(node.id) && { status: 'RUNNING', still: 'PAUSED' }),
        })),
      );
    },
  };
}

/** @param {{ tag: 'ins' | 'del', line: string, isSkipped?: boolean }} change */
const changedLine = ({ tag, line, isSkipped }) =>
  h(tag, { class: isSkipped && 'skipped' }, line, isSkipped && ' (skipped)');

/** @param {ReturnType<typeof placeIn>} place */
function placeText({ steps, isKnown }) {
  const names = shorten(steps.map(name => `“${name}”`).join(', '), 200);
  const marking = isKnown ? 'The pause mark shows where.' : 'Several nodes have such a name, so it is not marked.';
  return steps.length > 0 && `The mission goes on at ${names}. ${marking}`;
}
