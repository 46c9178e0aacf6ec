import { shownChildren } from './model.js';

export const NODE_HEIGHT = 42;

const SPACING = {
  down: { siblings: 14, levels: 44 },
  right: { siblings: 14, levels: 38 },
};

/**
 * Gives each shown node the `x` and `y` of its top left corner, and the `fork` at which its edges branch. A tree grows
 * `down` or to the `right`. Neighbouring subtrees are pushed together until their outlines touch on some level.
 */
export function layOut(root, direction) {
  const down = direction === 'down';
  const { siblings, levels } = SPACING[direction];
  const breadth = node => (down ? node.width : NODE_HEIGHT);
  const length = node => (down ? NODE_HEIGHT : node.width);
  const lengths = [];
  const shown = [];

  // Returns the subtree's extent on each level, measured from the middle of its top node.
  function outline(node) {
    shown.push(node);
    lengths[node.depth] = Math.max(lengths[node.depth] ?? 0, length(node));
    const children = shownChildren(node);
    const below = [];
    for (const child of children) {
      const own = outline(child);
      child.offset = own.reduce(
        (most, [low], level) => (below[level] ? Math.max(most, below[level][1] + siblings - low) : most),
        0,
      );
      own.forEach(([low, high], level) => {
        below[level] = [below[level]?.[0] ?? low + child.offset, high + child.offset];
      });
    }
    const middle = (children.at(-1)?.offset ?? 0) / 2;
    children.forEach(child => {
      child.offset -= middle;
    });
    return [[-breadth(node) / 2, breadth(node) / 2], ...below.map(([low, high]) => [low - middle, high - middle])];
  }

  const extents = outline(root);
  const starts = [0];
  lengths.forEach((longest, level) => starts.push(starts[level] + longest + levels));
  const lowest = Math.min(...extents.map(([low]) => low));
  for (const node of shown) {
    node.middle = node.above ? node.above.middle + node.offset : -lowest;
    const across = Math.round(node.middle - breadth(node) / 2);
    [node.x, node.y] = down ? [across, starts[node.depth]] : [starts[node.depth], across];
    node.fork = starts[node.depth + 1] - levels * 0.4;
  }
  const across = Math.max(...extents.map(([, high]) => high)) - lowest;
  const along = starts.at(-1) - levels;
  return { shown, width: down ? across : along, height: down ? along : across };
}

/** The path from a node's parent to the node, with rounded corners. */
export function edgePath(node, direction) {
  const down = direction === 'down';
  const point = (along, across) => (down ? `${across} ${along}` : `${along} ${across}`);
  const { above } = node;
  const from = Math.round(above.middle);
  // A child that is almost in line with its parent gets a straight edge, and not a kink.
  const to = Math.abs(node.middle - from) < 6 ? from : Math.round(node.middle);
  const radius = Math.min(8, Math.abs(to - from));
  const start = down ? above.y + NODE_HEIGHT : above.x + above.width;
  return (
    `M${point(start, from)}L${point(above.fork, from)}L${point(above.fork, to - radius * Math.sign(to - from))}` +
    `Q${point(above.fork, to)} ${point(above.fork + radius, to)}L${point(down ? node.y : node.x, to)}`
  );
}
