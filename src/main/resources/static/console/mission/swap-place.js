// @ts-check
// Where a mission goes on in a tree that the service has accepted for it.
import { ancestors, linkNodes } from '../tree/model.js';

/**
 * @typedef {object} Linked
 * @property {number} id
 * @property {string} type
 * @property {string} name
 * @property {string} [status]
 * @property {number} size
 * @property {Linked | null} above
 * @property {Linked[]} children
 */

/** These go on at their running child. Others, such as the reactive ones, tick the earlier children again. */
const IN_ORDER = ['Sequence', 'SequenceWithMemory', 'Fallback'];

/**
 * The service does not name a running step's counterpart. It has the step's type and name and is below its parents, so
 * it is known if only one node is like that.
 * @param {object[]} present with their statuses
 * @param {object[]} next
 */
export function placeIn(present, next) {
  /** @type {Linked[][]} */
  const [before, after] = [linkNodes(present), linkNodes(next)];
  const steps = before.filter(node => runs(node) && !node.children.some(runs));
  const candidates = steps.map(step => after.filter(node => mayStandFor(node, step)));
  const known = candidates.filter(({ length }) => length === 1).flat();
  const passed = known
    .flatMap(node => [node, ...ancestors(node)])
    .flatMap(({ id, above }) => (IN_ORDER.includes(above?.type) ? above.children : []).filter(isBefore(id)))
    .flatMap(({ id, size }) => after.slice(id - 1, id - 1 + size));
  return {
    steps: steps.map(({ name }) => name),
    isKnown: known.length === steps.length,
    goesOn: new Set(known.map(({ id }) => id)),
    passed: new Set(passed.map(({ id }) => id)),
  };
}

/** @param {Linked} node */
const runs = ({ status }) => status === 'RUNNING';

/** @param {number} id */
const isBefore = id => (/** @type {Linked} */ node) => node.id < id;

/** @type {(a: Linked, b: Linked) => boolean} */
const isAlike = (a, b) => a.type === b.type && a.name === b.name;

/**
 * The node may have gained parents, such as a Timeout.
 * @param {Linked} node
 * @param {Linked} step
 */
function mayStandFor(node, step) {
  if (!isAlike(node, step)) {
    return false;
  }
  let wanted = step.above;
  for (const above of ancestors(node)) {
    wanted = wanted && isAlike(above, wanted) ? wanted.above : wanted;
  }
  return !wanted;
}
