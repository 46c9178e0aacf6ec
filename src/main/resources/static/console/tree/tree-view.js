import { h, svg } from '../lib/dom.js';
import { oncePerFrame } from '../lib/timing.js';
import { handleKey, legend, toolbar } from './controls.js';
import { Figure } from './figure.js';
import { layOut, NODE_HEIGHT } from './layout.js';
import { ancestors, linkNodes, matches, standIn } from './model.js';
import { Viewport } from './viewport.js';

/** A tree that would have to be smaller than this opens on a part of itself. */
const READABLE_SCALE = 0.6;
const PART_SCALE = 0.8;
const LARGEST_FIT = 1.15;
const FOLLOW_MILLIS = 1500;
const LARGE_TREE = 200;
const SLACK_PIXELS = 260;

/** The picture of a tree. Its `element` must be on the page before it is given nodes. */
export class TreeView {
  nodes = [];
  shown = [];
  selected = null;
  direction = 'down';
  #edges = svg('g', {});
  #activeEdges = svg('g', { class: 'active' });
  #figures = svg('g', {});
  #canvas;
  #tools = toolbar(this);
  #words = '';
  #isTurned = false;
  #followedAt = 0;
  #changed = new Set();
  #onSelect;
  #refreshSoon = oncePerFrame(() => this.#refresh());

  constructor({ onSelect, signal, hasStatuses = true }) {
    const content = svg('g', {}, this.#edges, this.#activeEdges, this.#figures);
    this.#onSelect = onSelect;
    this.#canvas = svg('svg', { class: 'canvas', role: 'tree', tabindex: 0, 'aria-label': 'Behavior tree' }, content);
    this.#canvas.onclick = event => this.#click(event);
    this.#canvas.onkeydown = event => this.nodes.length && handleKey(this, event);
    this.viewport = new Viewport(this.#canvas, content, () => this.#cull());
    this.element = h('section', { class: 'tree' }, this.#tools.element, this.#canvas, hasStatuses && legend());
    const resizes = new ResizeObserver(() => {
      this.viewport.measure();
      if (this.viewport.isUsers) {
        this.#cull();
      } else {
        this.#frame();
      }
    });
    resizes.observe(this.#canvas);
    signal.addEventListener('abort', () => resizes.disconnect());
  }

  /** Takes the API's list of nodes. */
  setNodes(list) {
    this.viewport.measure();
    this.viewport.isUsers &&= list.length === this.nodes.length;
    this.nodes = linkNodes(list);
    this.selected = null;
    this.#changed.clear();
    this.#tools.showFound(this.highlight(this.#words));
    if (list.length && !this.#isTurned && !this.viewport.isUsers) {
      this.#makeFigures(this.nodes[0]);
      const [down, right] = ['down', 'right'].map(way => this.viewport.scaleToFit(layOut(this.nodes[0], way)));
      this.direction = down >= Math.max(READABLE_SCALE, Math.min(right, PART_SCALE)) ? 'down' : 'right';
    }
    this.#draw();
    if (!this.viewport.isUsers) {
      this.#frame();
    }
  }

  get selectedId() {
    return this.selected?.id;
  }

  node(id) {
    return this.nodes[id - 1];
  }

  /** Changes a node's `status`, `lastResult`, `still` or `progress`. It is drawn with the next frame. */
  update(id, fields) {
    if (this.node(id)) {
      this.#changed.add(Object.assign(this.node(id), fields));
      this.#refreshSoon();
    }
  }

  /** Selects a node, or with null none, and brings it into view. */
  select(id) {
    const node = this.node(id) ?? null;
    this.selected?.figure.element.removeAttribute('aria-selected');
    this.selected = node;
    if (node && standIn(node) !== node) {
      [...ancestors(node)].forEach(above => {
        above.folded = false;
      });
      this.#draw();
    }
    node?.figure.element.setAttribute('aria-selected', 'true');
    this.#canvas.setAttribute('aria-activedescendant', node?.figure.element.id ?? '');
    if (node && (!this.viewport.contains(box(node)) || this.viewport.scale < READABLE_SCALE)) {
      this.viewport.show(Math.max(this.viewport.scale, PART_SCALE), box(node));
    }
    this.#onSelect(node);
  }

  /** Marks the nodes that hold these words, and returns them. */
  highlight(words) {
    this.#words = words;
    this.nodes.forEach(node => {
      node.isFound = words !== '' && matches(node, words);
      node.figure?.element.classList.toggle('found', node.isFound);
    });
    const found = this.nodes.filter(node => node.isFound);
    this.#canvas.classList.toggle('searching', found.length > 0);
    return found;
  }

  /** Folds or unfolds a node, which stays where it is on the screen. */
  toggle(node) {
    const { x, y } = node;
    node.folded = !node.folded && node.size > 1;
    this.#draw();
    this.viewport.isUsers = true;
    this.viewport.shift(node.x - x, node.y - y);
  }

  /** Folds the subtrees, or in a tree without any the branches that do not run. If something is folded, unfolds all. */
  foldBranches() {
    const fold = !this.nodes.some(node => node.folded);
    const hasSubtrees = this.nodes.some(node => node.kind === 'subtree');
    const isBranch = node =>
      hasSubtrees ? node.kind === 'subtree' : node.above !== null && node.size > 1 && node.status !== 'RUNNING';
    this.nodes.forEach(node => {
      node.folded = fold && isBranch(node);
    });
    this.#draw();
    this.#frame();
  }

  turn() {
    this.direction = this.direction === 'down' ? 'right' : 'down';
    this.#isTurned = true;
    this.#draw();
    this.#frame();
  }

  fit() {
    this.#frame(0);
    this.viewport.isUsers = this.viewport.scale < READABLE_SCALE;
  }

  #frame(leastScale = READABLE_SCALE) {
    if (this.nodes.length) {
      const scale = Math.min(LARGEST_FIT, this.viewport.scaleToFit(this.viewport.drawing));
      const focus = this.selected ?? this.#runningLeaf() ?? this.nodes[0];
      this.viewport.isUsers = false;
      this.viewport.show(scale < leastScale ? PART_SCALE : scale, box(standIn(focus)));
    }
  }

  #makeFigures(root, fontFamily = getComputedStyle(this.#canvas).fontFamily) {
    root.figure ??= new Figure(root, fontFamily);
    if (!root.folded) {
      root.children.forEach(child => this.#makeFigures(child, fontFamily));
    }
  }

  #draw() {
    [this.#edges, this.#activeEdges, this.#figures].forEach(layer => layer.replaceChildren());
    this.shown = [];
    if (this.nodes.length) {
      this.#makeFigures(this.nodes[0]);
      this.viewport.drawing = layOut(this.nodes[0], this.direction);
      this.shown = this.viewport.drawing.shown;
    }
    for (const node of this.shown) {
      node.figure.place(this.direction);
      node.figure.element.classList.toggle('found', Boolean(node.isFound));
      this.#paint(node);
    }
    this.#cull();
  }

  /** The browser lays out all text again at each step of a zoom, so a large tree has only what is in sight. */
  #cull() {
    const isLarge = this.shown.length > LARGE_TREE;
    const slack = SLACK_PIXELS * Math.max(1, this.viewport.scale);
    for (const node of this.shown) {
      const { element } = node.figure;
      if (isLarge && !this.viewport.contains(box(node), slack)) {
        element.remove();
      } else if (!element.parentNode) {
        this.#figures.append(element);
      }
    }
  }

  #paint({ figure }) {
    const layer = figure.refresh() ? this.#activeEdges : this.#edges;
    if (figure.edge.parentNode !== layer) {
      layer.append(figure.edge);
    }
  }

  #refresh() {
    this.#changed.forEach(node => node.figure?.edge.isConnected && this.#paint(node));
    this.#changed.clear();
    // Until the user takes over, a tree that is larger than the view keeps what runs in sight.
    if (!this.viewport.isUsers && !this.selected && performance.now() > this.#followedAt + FOLLOW_MILLIS) {
      const leaf = this.#runningLeaf();
      if (leaf && !this.viewport.contains(box(leaf))) {
        this.#followedAt = performance.now();
        this.#frame();
      }
    }
  }

  #runningLeaf() {
    return this.shown.findLast(node => node.status === 'RUNNING');
  }

  #click({ target }) {
    const node = this.node(target.closest('.node')?.dataset.id);
    if (this.viewport.wasDragged) {
      return;
    }
    if (target.closest('.fold')) {
      this.toggle(node);
    } else {
      this.select(node?.id);
    }
  }
}

function box({ x, y, width }) {
  return { x, y, width, height: NODE_HEIGHT };
}
