import { h } from '../lib/dom.js';
import { empty } from '../lib/panel.js';
import { throttled } from '../lib/timing.js';
import { failureNotice } from '../mission/failure.js';
import { header } from '../mission/header.js';
import { loadMission } from '../mission/load.js';
import { getPatiently } from '../service/api.js';
import { readLog } from '../service/log.js';
import { remember } from '../shell/route.js';
import { extentNotices } from './extent.js';
import { mountReplay } from './replay.js';
import { replayButtons } from './tools.js';

/** Browsers limit how often the address may be replaced. */
const ADDRESS_MILLIS = 400;

export async function showReplay({ root, id, query, signal }) {
  const from = query.get('from');
  const start = from ? { from } : { fromTick: Number.parseInt(query.get('fromTick'), 10) || 0 };
  root.append(empty('Reading the mission’s log…'));
  const { mission, nodes } = await loadMission(id, signal);
  const [record, lines] = await Promise.all([
    getPatiently(`missions/${id}/record`, signal),
    readLog(id, start, signal),
  ]);
  const [stage, verdict] = [h('div', {}), h('div', { 'aria-live': 'polite' })];
  const notices = h('div', { class: 'notices' });
  let place;
  const noteAddress = throttled(async () => remember(place), ADDRESS_MILLIS, signal);

  function onMove(now) {
    place = now;
    noteAddress();
  }

  function showFailure(nodeId) {
    replay.goTo(Infinity);
    replay.select(nodeId);
  }

  const buttons = replayButtons(id, start, verdict, tick => replay.goToTick(tick));
  root.classList.add('mission');
  root.replaceChildren(h('header', { class: 'top mission-top' }, header(mission, true, buttons)), notices, stage);
  const replay = mountReplay(stage, { nodes, lines, signal, onMove });
  const isPart = Boolean(from || start.fromTick);
  notices.append(
    h('div', {}, failureNotice(mission, showFailure), extentNotices(mission, record, replay.recording, isPart)),
    verdict,
  );
  replay.goTo(Number.parseInt(query.get('step'), 10) || 0);
  replay.select(query.get('node'));
}
