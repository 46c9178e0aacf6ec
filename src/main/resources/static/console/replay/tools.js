import { h, patch } from '../lib/dom.js';
import { action, notice, repeatable } from '../lib/feedback.js';
import { count } from '../lib/format.js';
import { findings } from '../mission/form.js';
import { request, send } from '../service/api.js';
import { queryString } from '../shell/route.js';

/**
 * Buttons that check a mission's record from `start`, which has a `fromTick` or a `from`, and that save its log. What
 * the latest check found is shown in `verdict`, and `onDifference` gets its tick.
 */
export function replayButtons(id, start, verdict, onDifference) {
  let checks = 0;
  const replay = async body => {
    const check = ++checks;
    const show = (...content) => check === checks && patch(verdict, content);
    show(notice('QUEUED', 'Running the record again…'));
    try {
      const report = await send('POST', `missions/${id}/replay${queryString(start)}`, { body });
      show(reportNotice(report));
      if (report.difference && check === checks) {
        onDifference(report.difference.tick);
      }
    } catch ({ message, diagnostics }) {
      const cause = diagnostics?.length ? findings(diagnostics) : message;
      show(notice('ERROR', h('div', { class: 'wrap' }, h('strong', {}, 'Nothing was compared.'), ' ', cause)));
    }
  };
  const compare = repeatable(async input => {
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

function reportNotice(report) {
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
  return notice(matches ? 'SUCCESS' : difference ? 'FAILURE' : 'WARNING', text);
}
