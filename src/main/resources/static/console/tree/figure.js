import { svg } from '../lib/dom.js';
import { word } from '../lib/format.js';
import { MARKS } from '../lib/status.js';
import { labels, symbol } from './labels.js';
import { edgePath, NODE_HEIGHT } from './layout.js';
import { outcome } from './model.js';

const SYMBOL_WIDTHS = [0, 32, 42];
const PADDING = 11;
const MIDDLE = NODE_HEIGHT / 2;

/** One node as it is drawn, with the edge that leads to it. */
export class Figure {
  #node;
  #shown = null;
  #markShape = svg('path', { class: 'mark-shape' });
  #markSign = svg('path', { class: 'mark-sign' });
  #progress = null;
  #fold = null;

  constructor(node, fontFamily) {
    const { title, sequel, subtitle, textWidth } = labels(node, fontFamily);
    const sign = symbol(node);
    const cleanup = node.isCleanup ? ' cleanup' : '';
    const left = sign ? SYMBOL_WIDTHS[sign.length] : PADDING + (node.kind === 'condition' ? 5 : 0);
    node.width = Math.max(node.beginsCleanup ? 96 : 64, left + textWidth + (sign ? PADDING : left));
    this.#node = node;
    this.edge = svg('path', { class: `edge${cleanup}` });
    this.element = svg(
      'g',
      {
        id: `node-${node.id}`,
        class: `node ${node.kind}${cleanup}${node.isChanged ? ' changed' : ''}`,
        'aria-description': node.isCleanup && 'Clean-up',
        role: 'treeitem',
        'aria-level': node.depth + 1,
        'data-id': node.id,
      },
      svg('title', {}, node.name === node.type ? node.name : `${node.name} (${node.type})`),
      svg('rect', { class: 'box', width: node.width, height: NODE_HEIGHT, rx: node.kind === 'condition' ? MIDDLE : 7 }),
      sign && svg('text', { class: 'symbol', x: left / 2 + 1, y: MIDDLE + 5 }, sign),
      svg('text', { class: 'title', x: left, y: sequel || subtitle ? 18 : MIDDLE + 4.5 }, title),
      sequel && svg('text', { class: 'title', x: left, y: 33 }, sequel),
      subtitle && svg('text', { class: 'subtitle', x: left, y: 32 }, subtitle),
      node.beginsCleanup &&
        svg(
          'g',
          { class: 'cleanup-tag' },
          svg('rect', { x: 8, y: -11, width: 56, height: 14, rx: 7 }),
          svg('text', { x: 36, y: -0.5 }, 'clean-up'),
        ),
      svg('g', { class: 'badge', transform: `translate(${node.width - 11} -6)` }, this.#markShape, this.#markSign),
    );
    if (node.children.length) {
      this.#fold = this.element.appendChild(svg('g', { class: 'fold' }));
    }
  }

  place(direction) {
    const node = this.#node;
    this.element.setAttribute('transform', `translate(${node.x} ${node.y})`);
    this.edge.setAttribute('d', node.above ? edgePath(node, direction) : '');
    if (this.#fold) {
      const label = node.folded ? `+${node.size - 1}` : '−';
      const width = node.folded ? 10 + label.length * 7 : 14;
      const [x, y] = direction === 'down' ? [node.width / 2, NODE_HEIGHT + 10] : [node.width + 3 + width / 2, MIDDLE];
      this.element.setAttribute('aria-expanded', !node.folded);
      this.#fold.setAttribute('transform', `translate(${x} ${y})`);
      this.#fold.replaceChildren(
        svg('circle', { r: 14 }),
        svg('rect', { x: -width / 2, y: -7, width, height: 14, rx: 7 }),
        svg('text', { y: 3.5 }, label),
      );
    }
  }

  /** Brings the figure in line with its node. Returns whether the node runs. */
  refresh() {
    const node = this.#node;
    const { status = 'IDLE' } = node;
    const mark = node.finding ?? outcome(node);
    if (this.#shown !== status + mark + node.finding) {
      this.#shown = status + mark + node.finding;
      this.element.dataset.status = node.finding ?? status;
      this.element.dataset.mark = mark;
      this.element.setAttribute('aria-label', `${node.name}, ${word(mark)}`);
      this.#markShape.setAttribute('d', MARKS[mark]?.shape ?? '');
      this.#markSign.setAttribute('d', MARKS[mark]?.sign ?? '');
    }
    this.#showProgress(status === 'RUNNING' ? node.progress : null);
    return status === 'RUNNING';
  }

  #showProgress(share) {
    if (share) {
      this.#progress ??= this.element.appendChild(
        svg('rect', { class: 'progress', x: 5, y: NODE_HEIGHT - 6, height: 3, rx: 1.5 }),
      );
    }
    this.#progress?.setAttribute('width', Math.min(1, Math.max(0, share ?? 0)) * (this.#node.width - 10));
  }
}
