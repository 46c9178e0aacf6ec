// @ts-check
import { h } from '../lib/dom.js';
import { action, notice } from '../lib/feedback.js';
import { clock } from '../lib/format.js';
import { queryString } from '../shell/route.js';

/**
 * The answer of `GET /missions/ID/record`.
 * @typedef {{ from: string | null, fromTick: number | null, to: string, toTick: number }} KeptRecord
 */

/**
 * Says how much of a mission the replay shows, and leads to the rest.
 * @param {import('../service/types.js').Mission} mission
 * @param {KeptRecord} record
 * @param {{ steps: { at: number, tick: number }[], losses: any[], truncation: any }} recording
 * @param {boolean} beginsLater whether a later start than the record's was asked for
 */
export function extentNotices({ id, endedAt }, record, recording, beginsLater) {
  const { steps, losses, truncation } = recording;
  const firstKept = record.fromTick ?? 1;
  const goesOnAt = truncation?.fromTick > steps[0].tick ? truncation.fromTick : null;
  const gaps = losses.filter(loss => loss.tick >= firstKept);
  return [
    !endedAt && notice('QUEUED', 'The mission is not over. This is its history up to when you opened it.'),
    firstKept > 1 &&
      notice(
        'WARNING',
        h(
          'span',
          { class: 'wrap' },
          h('strong', {}, 'The oldest part of this record is gone.'),
          ` It was removed to keep the records within their caps. What is kept begins at ${clock(record.from)}.`,
        ),
      ),
    gaps.length > 0 && notice('WARNING', h('span', { class: 'wrap' }, gaps[0].reason, more(gaps.length - 1))),
    truncation && !goesOnAt && notice('WARNING', truncation.reason),
    (beginsLater || goesOnAt) && partNotice(id, record, steps, goesOnAt),
  ];
}

/** @param {number} gaps */
const more = gaps => gaps > 0 && ` The events list ${gaps} more.`;

/**
 * @param {string} id
 * @param {KeptRecord} record
 * @param {{ at: number, tick: number }[]} steps
 * @param {number | null} goesOnAt the first tick of the next part
 */
function partNotice(id, record, steps, goesOnAt) {
  const [first, last] = [steps[0], steps[steps.length - 1]];
  /** @param {object} start */
  const address = start => `#/missions/${id}/replay${queryString(start)}`;
  const link = (/** @type {number} */ fromTick, /** @type {string} */ label) =>
    h('a', { class: 'button', href: address({ fromTick }) }, label);
  const time = h('input', { type: 'datetime-local', step: 1, required: true, 'aria-label': 'Time' });
  const goToTime = () => (location.hash = address({ from: new Date(time.value).toISOString() }));
  // Half of this part's length is likely to fit into one.
  const lastPart = record.toTick - Math.floor((last.tick - first.tick) / 2);
  return notice(
    'QUEUED',
    h(
      'span',
      { class: 'wrap' },
      `This part goes from ${clock(first.at)} to ${clock(last.at)}, `,
      `of a record from ${clock(record.from ?? first.at)} to ${clock(record.to)}.`,
    ),
    h(
      'form',
      { class: 'row wrapping', onsubmit: action(goToTime) },
      first.tick > (record.fromTick ?? 1) && link(0, 'First part'),
      goesOnAt && [link(goesOnAt, 'Next part'), link(Math.max(goesOnAt, lastPart), 'Last part')],
      time,
      h('button', {}, 'Go'),
    ),
  );
}
