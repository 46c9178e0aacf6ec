import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { empty } from '../lib/panel.js';
import { throttled } from '../lib/timing.js';
import { header } from '../mission/header.js';
import { loadMission } from '../mission/load.js';
import { readLog } from '../service/log.js';
import { remember } from '../shell/route.js';
import { mountReplay } from './replay.js';
import { replayButtons, reportNotice } from './tools.js';

/** Browsers limit how often the address may be replaced. */
const ADDRESS_MILLIS = 400;

export async function showReplay({ root, id, query, signal }) {
  const fromTick = Number.parseInt(query.get('fromTick'), 10) || 0;
  root.append(empty('Reading the mission’s log…'));
  const [{ mission, nodes }, lines] = await Promise.all([loadMission(id, signal), readLog(id, { fromTick }, signal)]);
  const [stage, notices, verdict] = [h('div', {}), h('div', { class: 'notices', 'aria-live': 'polite' }), h('div', {})];
  let place;
  const noteAddress = throttled(async () => remember(place), ADDRESS_MILLIS, signal);

  function onReport(report) {
    patch(verdict, reportNotice(report));
    if (report.difference) {
      replay.goToTick(report.difference.tick);
    }
  }

  function onMove(now) {
    place = now;
    noteAddress();
  }

  root.classList.add('mission');
  root.replaceChildren(
    h('header', { class: 'mission-top' }, header(mission, true, replayButtons(id, fromTick, onReport))),
    notices,
    stage,
  );
  const replay = mountReplay(stage, { nodes, lines, signal, onMove });
  notices.append(h('div', {}, extentNotices(mission, replay.recording, fromTick)), verdict);
  replay.goTo(Number.parseInt(query.get('step'), 10) || 0);
  replay.select(query.get('node'));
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
