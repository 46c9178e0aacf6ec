// @ts-check
import { h, patch } from '../lib/dom.js';
import { clock, duration } from '../lib/format.js';
import { entryRows, panel } from '../lib/panel.js';
import { oncePerFrame } from '../lib/timing.js';
import { entryList } from '../mission/entries.js';
import { eventList, MAX_EVENTS } from '../mission/event-list.js';
import { nodeDetails } from '../tree/node-details.js';
import { TreeView } from '../tree/tree-view.js';
import { player } from './player.js';
import { Recording } from './recording.js';
import { timeline } from './timeline.js';

/**
 * @typedef {object} Replay
 * @property {Recording} recording the log as steps
 * @property {(step: number) => void} goTo 0 is before anything has happened, and `Infinity` is the end
 * @property {(tick: number) => void} goToTick shows the last step up to that tick, counted as in the log
 * @property {(nodeId: number | null) => void} select
 */

/**
 * Fills an element with a tree, a side bar and a player that step through a log. It sends no request, so it serves a
 * mission's log and a simulation's alike. The log of a simulation is shown in virtual time.
 *
 * @param {HTMLElement} root must be on the page and visible. Its content is replaced. From a width of 900 pixels on,
 *   the replay takes the root's height, but at least 480 pixels. In a narrower one its parts stand below each other.
 * @param {object} source
 * @param {{ id: number, ports?: object[] }[]} source.nodes as `GET /missions/ID/tree` lists them
 * @param {object[]} source.lines of `GET /missions/ID/log`, or the `log` that `POST /simulations` returns if asked
 * @param {AbortSignal} source.signal ends the playing, and must abort before the root is used again
 * @param {(place: { step: number, node?: number }) => void} [source.onMove] hears of each step and selection
 * @returns {Replay} at step 0
 */
export function mountReplay(root, { nodes, lines, signal, onMove }) {
  const recording = new Recording(lines);
  const timeText = recording.isVirtual ? duration : clock;
  const [details, telemetry, events] = [h('div', {}), h('div', {}), h('div', {})];
  const blackboard = entryList();
  const redraw = oncePerFrame(() => {
    const happened = recording.step.events;
    // A log leaves out the ticks that changed nothing, so it cannot tell what a counter was at a step.
    patch(
      details,
      nodeDetails(tree.selected, port => recording.read(port.entry), 'In the whole run'),
    );
    blackboard.draw(recording.blackboards.map(scope => ({ ...scope, name: tree.node(scope.id)?.name })));
    patch(telemetry, entryRows(recording.telemetry, 'The tree has read none.'));
    patch(events, eventList(recording.events.slice(Math.max(0, happened - MAX_EVENTS), happened), timeText));
    onMove?.({ step: recording.place, node: tree.selectedId });
  });
  const tree = new TreeView({ onSelect: redraw, signal });
  const controls = player(recording, goTo, signal);
  const actions = timeline(recording, (/** @type {number} */ step, /** @type {number | undefined} */ nodeId) => {
    goTo(step);
    tree.select(nodeId ?? tree.selectedId);
  });

  /** @param {number} step */
  function goTo(step) {
    recording.seek(step).forEach(nodeId => tree.update(nodeId, recording.node(nodeId)));
    controls.showStep();
    actions.showStep();
    redraw();
  }

  root.classList.add('stage');
  root.replaceChildren(
    h(
      'div',
      { class: 'workspace' },
      tree.element,
      h('footer', { class: 'transport' }, controls.element, actions.element),
      h(
        'aside',
        {},
        panel('Node', details),
        panel('Blackboard', blackboard.element),
        recording.hasTelemetry && panel('Telemetry', telemetry),
        panel('Events', events),
      ),
    ),
  );
  tree.setNodes(nodes.map(node => ({ ...node, ports: node.ports?.map(withoutValue), ...recording.node(node.id) })));
  goTo(0);
  return {
    recording,
    goTo,
    goToTick: tick => goTo(recording.steps.findLastIndex(step => step.tick <= tick)),
    select: nodeId => tree.select(nodeId),
  };
}

/**
 * What a port holds at the end says nothing about a step.
 * @param {object} port
 */
function withoutValue(port) {
  return { ...port, value: undefined, stale: undefined };
}
