import { h } from '../lib/dom.js';
import { word } from '../lib/format.js';
import { iconButton } from '../lib/icons.js';
import { mark } from '../lib/status.js';
import { shownChildren } from './model.js';

const ZOOM_STEP = 1.3;

export function toolbar(tree) {
  const tally = h('span', { class: 'muted tally', 'aria-live': 'polite' });
  const search = h('input', { type: 'search', placeholder: 'Find a node', 'aria-label': 'Find a node' });
  let found = [];
  let place = 0;
  const showFound = nodes => {
    [found, place] = [nodes, -1];
    tally.textContent = search.value.trim() && (found.length ? `${found.length} found` : 'No match');
  };
  const goTo = next => {
    if (found.length) {
      place = (Math.max(-1, next) + found.length) % found.length;
      tally.textContent = `${place + 1} of ${found.length}`;
      tree.select(found[place].id);
    }
  };
  search.oninput = () => {
    showFound(tree.highlight(search.value.trim().toLowerCase()));
    goTo(0);
  };
  search.onkeydown = event => {
    if (event.key === 'Enter') {
      goTo(place + (event.shiftKey ? -1 : 1));
    }
  };
  const element = h(
    'div',
    { class: 'tree-tools' },
    search,
    tally,
    iconButton('fold', 'Fold or unfold branches', () => tree.foldBranches()),
    iconButton('turn', 'Turn the tree', () => tree.turn()),
    zoomButtons(factor => tree.viewport.zoom(factor)),
    iconButton('fit', 'Show the whole tree', () => tree.fit()),
  );
  return { element, showFound };
}

/** @param {(factor: number) => void} zoom */
export function zoomButtons(zoom) {
  return [
    iconButton('minus', 'Zoom out', () => zoom(1 / ZOOM_STEP)),
    iconButton('plus', 'Zoom in', () => zoom(ZOOM_STEP)),
  ];
}

export function legend() {
  return h(
    'div',
    { class: 'legend' },
    ['RUNNING', 'SUCCESS', 'FAILURE', 'HALTED', 'SKIPPED'].map(status => h('span', {}, mark(status), word(status))),
  );
}

/** The arrow keys follow the picture: along an edge to a parent or child, or across to a neighbour. */
export function handleKey(tree, event) {
  const node = tree.selected;
  const [back, on, previous, next] =
    tree.direction === 'down'
      ? ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight']
      : ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'];
  const go = find => () => tree.select(node ? (find() ?? node).id : 1);
  const neighbour = step => {
    const level = tree.shown.filter(other => other.depth === node.depth);
    return level[level.indexOf(node) + step];
  };
  const fold = () => node && tree.toggle(node);
  const act = {
    [back]: go(() => node.above),
    [on]: go(() => shownChildren(node)[0]),
    [previous]: go(() => neighbour(-1)),
    [next]: go(() => neighbour(1)),
    Home: () => tree.select(1),
    Escape: () => tree.select(null),
    Enter: fold,
    ' ': fold,
    '+': () => tree.viewport.zoom(ZOOM_STEP),
    '=': () => tree.viewport.zoom(ZOOM_STEP),
    '-': () => tree.viewport.zoom(1 / ZOOM_STEP),
    0: () => tree.fit(),
  }[event.key];
  if (act && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    act();
  }
}
