import { h } from '../lib/dom.js';
import { action, notice } from '../lib/feedback.js';
import { count } from '../lib/format.js';
import { request, send } from '../service/api.js';

/** Buttons that check a mission's record and save its log. `onReport` gets the answer of a replay from `fromTick`. */
export function replayButtons(id, fromTick, onReport) {
  const replay = async body => onReport(await send('POST', `missions/${id}/replay?fromTick=${fromTick}`, { body }));
  const compare = action(async input => {
    const body = new FormData();
    [...input.files].forEach(file => body.append('files', file));
    input.value = '';
    await replay(body);
  });
  const picker = h('input', { type: 'file', accept: '.xml', multiple: true, hidden: true, onchange: compare });
  const save = format =>
    action(async () => {
      const file = await (await request('GET', `missions/${id}/log?format=${format}`)).blob();
      const href = URL.createObjectURL(file);
      h('a', { href, download: `${id}.${format}` }).click();
      URL.revokeObjectURL(href);
    });
  return [
    h(
      'button',
      { title: 'Run the record again, and see that it gives the same', onclick: action(() => replay()) },
      'Verify',
    ),
    h(
      'button',
      { title: 'Find the first tick in which an edited tree differs', onclick: () => picker.click() },
      'Compare a tree…',
    ),
    h('button', { title: 'The log as JSON Lines', onclick: save('jsonl') }, 'Save log'),
    h('button', { title: 'The log for Groot2', onclick: save('btlog') }, 'Save .btlog'),
    picker,
  ];
}

export function reportNotice(report) {
  const { matches, edited, ticks, difference, consequence, incomplete, lost, unrecordedTelemetry } = report;
  const text = [
    matches && `${edited ? 'The edited tree' : 'The replay'} matches the mission in all ${count(ticks, 'tick')}.`,
    difference && `Tick ${difference.tick} differs. ${difference.message}`,
    consequence && `Then, in tick ${consequence.tick}: ${consequence.message}`,
    incomplete,
    lost,
    unrecordedTelemetry && `The record does not hold the telemetry ${unrecordedTelemetry.join(', ')}.`,
  ]
    .filter(sentence => sentence)
    .join(' ');
  return notice(matches ? 'SUCCESS' : difference ? 'FAILURE' : 'WARNING', h('span', { class: 'wrap' }, text));
}
