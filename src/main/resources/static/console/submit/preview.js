// @ts-check
import { TreeView } from '../tree/tree-view.js';
import { nodesOf, withFindings } from './findings.js';

/** @typedef {import('./types.js').Diagnostic} Diagnostic */
/** @typedef {import('./types.js').TreeNode} TreeNode */

/**
 * The picture of a tree that does not run, with its diagnostics marked.
 * @param {(node: TreeNode | null) => void} onSelect
 * @param {AbortSignal} signal
 */
export function preview(onSelect, signal) {
  const tree = new TreeView({ onSelect, signal, hasStatuses: false });
  /** @type {TreeNode[]} */
  let shown = [];
  return {
    element: tree.element,
    /** @param {number | null | undefined} nodeId */
    select: nodeId => tree.select(nodeId),
    /** @param {Diagnostic} found */
    selectNodeOf: found => tree.select(nodesOf(found, shown)[0]?.id),
    /**
     * @param {{ nodes?: TreeNode[], diagnostics: Diagnostic[] }} checked without nodes, it keeps those that it has
     * @param {string} [whenBlank]
     */
    show({ nodes = shown, diagnostics }, whenBlank = 'There is no tree to draw.') {
      shown = nodes;
      tree.element.dataset.blank = nodes.length ? '' : whenBlank;
      tree.setNodes(withFindings(nodes, diagnostics));
    },
  };
}
