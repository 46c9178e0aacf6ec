import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { empty, entryRows, panel } from '../lib/panel.js';
import { oncePerFrame, throttled } from '../lib/timing.js';
import { eventList, MAX_EVENTS } from '../mission/event-list.js';
import { header } from '../mission/header.js';
import { loadMission } from '../mission/load.js';
import { readLog } from '../service/log.js';
import { remember } from '../shell/route.js';
import { nodeDetails } from '../tree/node-details.js';
import { TreeView } from '../tree/tree-view.js';
import { player } from './player.js';
import { Recording } from './recording.js';
import { timeline } from './timeline.js';
import { replayButtons, reportNotice } from './tools.js';

/** Browsers limit how often the address may be replaced. */
const ADDRESS_MILLIS = 400;

export async function showReplay({ root, id, query, signal }) {
  const fromTick = Number.parseInt(query.get('fromTick'), 10) || 0;
  root.append(empty('Reading the mission’s log…'));
  const [{ mission, nodes }, lines] = await Promise.all([loadMission(id, signal), readLog(id, { fromTick }, signal)]);
  const recording = new Recording(lines);
  const [details, blackboard, telemetry, events, verdict] = Array.from({ length: 5 }, () => h('div', {}));
  const noteAddress = throttled(
    async () => remember({ step: recording.place, node: tree.selected?.id }),
    ADDRESS_MILLIS,
    signal,
  );
  const redraw = oncePerFrame(() => {
    const { events: happened } = recording.step;
    patch(
      details,
      nodeDetails(tree.selected, port => recording.read(port.entry)),
    );
    patch(blackboard, entryRows(recording.blackboard, 'No entries.'));
    patch(telemetry, entryRows(recording.telemetry, 'The tree has read none.'));
    patch(events, eventList(recording.events.slice(Math.max(0, happened - MAX_EVENTS), happened)));
    noteAddress();
  });
  const tree = new TreeView({ onSelect: redraw, signal });
  const controls = player(recording, goTo, signal);
  const actions = timeline(recording, (step, nodeId) => {
    goTo(step);
    tree.select(nodeId ?? tree.selected?.id);
  });

  function goTo(step) {
    recording.seek(step).forEach(nodeId => tree.update(nodeId, recording.node(nodeId)));
    controls.showStep();
    actions.showStep();
    redraw();
  }

  function onReport(report) {
    patch(verdict, reportNotice(report));
    if (report.difference) {
      goTo(recording.steps.findLastIndex(step => step.tick <= report.difference.tick));
    }
  }

  root.classList.add('mission');
  root.replaceChildren(
    h('header', { class: 'mission-top' }, header(mission, true, replayButtons(id, fromTick, onReport))),
    h('div', { class: 'notices', 'aria-live': 'polite' }, extentNotices(mission, recording, fromTick), verdict),
    tree.element,
    h(
      'aside',
      {},
      panel('Node', details),
      panel('Blackboard', blackboard),
      mission.robot && panel('Telemetry', telemetry),
      panel('Events', events),
    ),
    h('footer', { class: 'transport' }, controls.element, actions.element),
  );
  tree.setNodes(nodes.map(node => ({ ...node, ticks: undefined, ...recording.node(node.id) })));
  goTo(Number.parseInt(query.get('step'), 10) || 0);
  tree.select(query.get('node'));
}

function extentNotices({ id, endedAt }, { truncation, losses }, fromTick) {
  const link = (tick, label) => h('a', { href: `#/missions/${id}/replay?fromTick=${tick}` }, label);
  return [
    !endedAt && notice('QUEUED', 'The mission is not over. This is its history up to when you opened it.'),
    fromTick > 0 &&
      notice('QUEUED', `This part begins at tick ${fromTick.toLocaleString()}.`, link(0, 'Back to the start')),
    losses.length > 0 && notice('WARNING', losses.map(loss => loss.reason).join(' ')),
    truncation &&
      notice('WARNING', truncation.reason, truncation.fromTick > fromTick && link(truncation.fromTick, 'Next part')),
  ];
}
