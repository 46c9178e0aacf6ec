import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { empty, entryRows, panel } from '../lib/panel.js';
import { isFinal, waitText } from '../lib/status.js';
import { every, throttled } from '../lib/timing.js';
import { get } from '../service/api.js';
import { follow } from '../service/events.js';
import { session } from '../service/session.js';
import { remember } from '../shell/route.js';
import { nodeDetails } from '../tree/node-details.js';
import { TreeView } from '../tree/tree-view.js';
import { blackboardPanel } from './blackboard.js';
import { eventList } from './event-list.js';
import { header } from './header.js';
import { LiveMission } from './live-mission.js';
import { loadMission } from './load.js';
import { commandButtons, questionNotice } from './steering.js';

/** Counters and telemetry are not in a mission's events. */
const POLL_MILLIS = 1000;
const REDRAW_MILLIS = 100;

export async function showMission({ root, id, query, signal }) {
  const { mission, nodes, treeProblem } = await loadMission(id, signal);
  const [top, notices] = [h('header', { class: 'mission-top' }), h('div', { class: 'notices', 'aria-live': 'polite' })];
  const [details, telemetry, events] = [h('div', {}), h('div', {}), h('div', {})];
  const blackboard = blackboardPanel(id);
  const tree = new TreeView({ onSelect, signal });
  const side = h(
    'aside',
    {},
    panel('Node', details),
    blackboard.element,
    mission.robot && panel('Telemetry', telemetry),
    panel('Events', events),
  );
  root.classList.add('mission');
  root.append(
    top,
    notices,
    h('div', { class: 'stage' }, h('div', { class: 'workspace' }, tree.element, side)),
  );
  tree.setNodes(nodes);
  const live = new LiveMission(mission, tree);
  const isOver = () => isFinal(live.mission.state);

  const redraw = throttled(
    async () => {
      root.dataset.state = live.mission.state;
      patch(top, header(live.mission, false, commandButtons(live.mission)));
      patch(notices, treeProblem && notice('ERROR', treeProblem), missionNotices(live.mission, tree));
      patch(details, nodeDetails(tree.selected));
      patch(events, eventList(live.events));
      blackboard.draw(live.entries, session.maySteer() && !isOver());
    },
    REDRAW_MILLIS,
    signal,
  );
  const refresher = read =>
    throttled(
      () =>
        read().then(() => {
          redraw();
        }),
      300,
      signal,
    );
  const readQuestions = refresher(async () => live.supplement(await get(`missions/${id}`, { signal })));
  const readPast = refresher(() => live.loadPast(signal));
  const readNodes = refresher(async () => {
    const fresh = tree.selected ? (await get(`missions/${id}/tree`, { signal })).nodes : [];
    fresh.forEach(({ id: nodeId, ticks, successes, failures, halts, ports, message }) =>
      Object.assign(tree.node(nodeId), { ticks, successes, failures, halts, ports, message }),
    );
  });
  const readTelemetry = refresher(async () => {
    const robot = mission.robot && !isOver() && (await get(`robots/${encodeURIComponent(mission.robot)}`, { signal }));
    patch(telemetry, robot ? telemetryRows(robot) : empty('The mission is over. Its replay has what the tree read.'));
  });

  function onSelect(node) {
    remember({ node: node?.id });
    redraw();
    readNodes();
  }

  function poll() {
    readTelemetry();
    readNodes();
  }

  function openOn(nodeId) {
    const failed = live.mission.error?.nodeId;
    tree.update(failed, { finding: 'FAILURE' });
    tree.select(nodeId ?? failed);
  }

  openOn(query.get('node'));
  poll();
  every(POLL_MILLIS, () => isOver() || poll(), signal);
  if (isOver()) {
    readPast();
    return;
  }
  await follow(
    `missions/${id}/events`,
    (type, data) => {
      live.apply(type, data);
      if (type === 'snapshot' || isOver()) {
        readPast();
      }
      if (type === 'state' || (type === 'action' && data.type === 'AskOperator')) {
        readQuestions();
      }
      if (type === 'state' && isOver()) {
        openOn(data.error?.nodeId ?? tree.selected?.id);
        poll();
      }
      redraw();
    },
    signal,
  );
}

function missionNotices({ id, state, error, waitingFor, waitingReason, questions }, tree) {
  const asked = isFinal(state) ? [] : questions;
  return [
    error &&
      notice(
        'FAILED',
        h('span', { class: 'wrap' }, error.message),
        tree.node(error.nodeId) && h('button', { onclick: () => tree.select(error.nodeId) }, 'Show the node'),
      ),
    waitingFor && waitingFor !== 'operator' && notice('QUEUED', `${waitText(waitingFor)}.`),
    waitingReason && notice('WARNING', h('span', { class: 'wrap' }, waitingReason)),
    asked.map(question => questionNotice(id, question)),
  ];
}

function telemetryRows({ link, telemetry }) {
  return [
    link !== 'ONLINE' && h('p', { class: 'refusal' }, 'The robot is offline. These are its last values.'),
    entryRows(new Map(Object.entries(telemetry)), 'The robot reports none.'),
  ];
}
