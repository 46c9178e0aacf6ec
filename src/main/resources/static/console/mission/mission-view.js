import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { clock } from '../lib/format.js';
import { empty, entryRows, panel } from '../lib/panel.js';
import { chip, isFinal } from '../lib/status.js';
import { throttled } from '../lib/timing.js';
import { follow } from '../service/events.js';
import { session } from '../service/session.js';
import { remember } from '../shell/route.js';
import { nodeDetails } from '../tree/node-details.js';
import { TreeView } from '../tree/tree-view.js';
import { blackboardPanel } from './blackboard.js';
import { eventList } from './event-list.js';
import { failureNotice } from './failure.js';
import { header } from './header.js';
import { missionLink } from './links.js';
import { LiveMission } from './live-mission.js';
import { loadMission } from './load.js';
import { questionNotice } from './questions.js';
import { Readings } from './readings.js';
import { steering } from './steering.js';
import { waitNotice } from './waits.js';

const REDRAW_MILLIS = 100;

export async function showMission({ root, id, query, signal }) {
  const { mission, nodes, treeProblem } = await loadMission(id, signal);
  const top = h('header', { class: 'top mission-top' });
  const notices = h('div', { class: 'notices', 'aria-live': 'polite' });
  const [details, telemetry, events] = [h('div', {}), h('div', {}), h('div', {})];
  const blackboard = blackboardPanel(id);
  const telemetryPanel = panel('Telemetry', telemetry);
  const tree = new TreeView({ onSelect, signal });
  const side = h('aside', {}, panel('Node', details), blackboard.element, telemetryPanel, panel('Events', events));
  root.classList.add('mission');
  root.append(top, notices, h('div', { class: 'stage' }, h('div', { class: 'workspace' }, tree.element, side)));
  tree.setNodes(nodes);
  const live = new LiveMission(mission, tree);
  const redraw = throttled(async () => draw(live.mission), REDRAW_MILLIS, signal);
  const readings = new Readings(live, tree, redraw, signal);
  const buttons = steering(tree, () => readings.ofMission(), signal);

  function draw(now) {
    const { resources, subtrees, past, retry } = readings;
    // After a move, the latest reading is still that of the former robot.
    const robot = readings.robot?.id === now.robot ? readings.robot : null;
    const isOver = isFinal(now.state);
    root.dataset.state = now.state;
    patch(top, header(now, false, buttons(now)));
    patch(
      notices,
      treeProblem && notice('ERROR', treeProblem),
      now.questions.map(question => questionNotice(id, question)),
      failureNotice(now, nodeId => tree.select(nodeId)),
      retry && retryNotice(retry),
      waitNotice(now, robot, resources),
    );
    patch(details, nodeDetails(tree.selected));
    patch(events, eventRows(id, past));
    telemetryPanel.hidden = !now.robot || isOver;
    patch(telemetry, robot && telemetryRows(robot));
    blackboard.draw([{ id: 0, entries: live.entries }, ...subtrees], session.maySteer() && !isOver);
  }

  function onSelect(node) {
    remember({ node: node?.id });
    redraw();
    readings.ofNodes();
  }

  function openOn(nodeId) {
    const failed = live.mission.error?.nodeId;
    tree.update(failed, { finding: 'FAILURE' });
    tree.select(nodeId ?? failed);
  }

  openOn(query.get('node'));
  if (isFinal(mission.state)) {
    return;
  }
  await follow(
    `missions/${id}/events`,
    (type, data) => {
      live.apply(type, data);
      readings.after(type, data);
      if (type === 'state' && isFinal(data.state)) {
        openOn(data.error?.nodeId ?? tree.selectedId);
      }
      redraw();
    },
    signal,
  );
}

function retryNotice({ id, state, createdAt }) {
  const text = h('span', {}, missionLink(id, 'A retry'), ` was submitted at ${clock(createdAt)}. `, chip(state));
  return h('div', { 'data-key': 'retry' }, notice('COMMAND', text));
}

function eventRows(id, { isRead, events, hasEarlier, problem }) {
  return [
    problem && h('p', { class: 'refusal', 'data-key': 'problem' }, `Events may be missing. ${problem}`),
    isRead ? eventList(events) : !problem && empty('Reading the log…'),
    hasEarlier &&
      h(
        'p',
        { class: 'muted earlier', 'data-key': 'earlier' },
        'Earlier events are in the ',
        h('a', { href: `#/missions/${id}/replay` }, 'replay'),
        '.',
      ),
  ];
}

function telemetryRows({ link, telemetry }) {
  const values = new Map(Object.entries(telemetry));
  return [
    link !== 'ONLINE' &&
      h('p', { class: 'refusal' }, 'The robot is offline.', values.size > 0 && ' These are its last values.'),
    entryRows(values, 'It has reported no values.'),
  ];
}
