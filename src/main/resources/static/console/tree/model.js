/** The most nodes that are unfolded at first. */
const UNFOLDED = 2000;

/** Links the API's depth-first list of nodes, and folds the deepest levels of a very large tree. */
export function linkNodes(list) {
  const nodes = list.map(node => ({ ...node, children: [], size: 1, depth: 0, folded: false }));
  const widths = [];
  for (const node of nodes) {
    node.above = nodes[node.parent - 1] ?? null;
    node.above?.children.push(node);
    node.beginsCleanup = node.above?.type === 'Finally' && node.above.children.length === 2;
    node.isCleanup = node.beginsCleanup || Boolean(node.above?.isCleanup);
    node.depth = node.above ? node.above.depth + 1 : 0;
    widths[node.depth] = (widths[node.depth] ?? 0) + 1;
  }
  nodes
    .slice(1)
    .reverse()
    .forEach(node => {
      node.above.size += node.size;
    });
  let total = 0;
  const firstHidden = widths.findIndex(width => (total += width) > UNFOLDED);
  nodes.forEach(node => {
    node.folded = firstHidden > 0 && node.depth >= firstHidden - 1 && node.size > 1;
  });
  return nodes;
}

export const shownChildren = node => (node.folded ? [] : node.children);

export function* ancestors(node) {
  for (let above = node.above; above; above = above.above) {
    yield above;
  }
}

/** The node itself, or the folded one that hides it. */
export function standIn(node) {
  return [...ancestors(node)].findLast(above => above.folded) ?? node;
}

export function matches(node, words) {
  return [node.name, node.type, ...(node.ports ?? []).map(port => port.text)].some(text =>
    text.toLowerCase().includes(words),
  );
}

/** A node's status, or for an idle one how its last run ended. A running action is `still` while no robot is at it. */
export function outcome({ status = 'IDLE', lastResult, still }) {
  return status === 'IDLE' ? (lastResult ?? 'IDLE') : (status === 'RUNNING' && still) || status;
}

/**
 * A line of text for each of the API's nodes, with all that decides what the node does.
 * @returns {string[]}
 */
export function outlineLines(list) {
  const depths = [-1];
  return list.map(({ id, parent, type, name, ports, guards }) => {
    depths[id] = depths[parent ?? 0] + 1;
    const attributes = [...(ports ?? []).map(port => [port.name, port.text]), ...Object.entries(guards ?? {})];
    const words = attributes.map(([key, text]) => `${key}=${JSON.stringify(text)}`).sort();
    return '  '.repeat(depths[id]) + [type, name !== type && `“${name}”`, ...words].filter(word => word).join(' ');
  });
}
