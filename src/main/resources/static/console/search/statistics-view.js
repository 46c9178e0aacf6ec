// @ts-check
import { h } from '../lib/dom.js';
import { notice, Subject } from '../lib/feedback.js';
import { clock, count, duration, word } from '../lib/format.js';
import { empty } from '../lib/panel.js';
import { throttled } from '../lib/timing.js';
import { get } from '../service/api.js';
import { queryString, setTitle } from '../shell/route.js';
import { barChart, loadCharts } from './chart.js';
import { filterHeader } from './filter.js';

/** @import { OutcomeGroup } from '../service/types.js' */

/** A bar of a tree or a robot narrows the statistics, and one of a node leads to the missions that failed there. */
const GROUPINGS = [
  { by: 'failedNode', title: 'Where missions fail', column: 'Node', without: 'At no node', leadsTo: '/missions' },
  { by: 'tree', title: 'By library tree', column: 'Tree', without: 'Not from the library', leadsTo: '/statistics' },
  { by: 'robot', title: 'By robot', column: 'Robot', without: 'No robot', leadsTo: '/statistics' },
];
/** @type {['succeeded' | 'failed' | 'canceled', string][]} */
const OUTCOMES = [
  ['failed', '--bad'],
  ['canceled', '--strong-line'],
  ['succeeded', '--good'],
];
const MAX_GROUPS = 8;
const REST_MILLIS = 300;
const RETRY_MILLIS = 3000;

/**
 * Statistics may go through every mission, so they are read only when asked for.
 * @param {import('../shell/pages.js').Visit} visit
 */
export function showStatistics(visit) {
  const { root, signal } = visit;
  const refresh = throttled(load, REST_MILLIS, signal);
  const { elements, filter } = filterHeader(visit, 'Statistics', refresh);
  const body = h('div', { class: 'statistics' }, empty('Counting…'));
  const drawing = new Subject(signal);
  let drawings = 0;
  let draw = () => {};

  async function load() {
    const asked = filter();
    const again = h('button', { onclick: refresh }, 'Count again');
    body.classList.add('stale');
    try {
      const answers = await Promise.all(
        GROUPINGS.map(({ by }) => get(`stats${queryString({ ...asked, groupBy: by })}`, { signal })),
      );
      const Charts = await loadCharts();
      /** @type {OutcomeGroup[][]} */
      const groups = answers.map(answer => answer.items);
      const ended = groups[1].reduce((sum, group) => sum + group.succeeded + group.failed + group.canceled, 0);
      const total = `${count(ended, 'mission')} had ended at ${clock(Date.now())}.`;
      draw = () =>
        show(() => [
          h('div', { class: 'row spread' }, h('span', { class: 'muted' }, total), again),
          ...(ended ? GROUPINGS.map((grouping, n) => card(Charts, grouping, groups[n], asked, drawing.signal)) : []),
        ]);
    } catch (error) {
      const { message, isPassing } = /** @type {import('../service/api.js').Problem} */ (error);
      draw = () => show(() => [notice('ERROR', message, again)]);
      if (isPassing) {
        setTimeout(refresh, RETRY_MILLIS);
      }
    }
    // A filter that has changed meanwhile is counted next.
    if (asked === filter()) {
      draw();
    }
  }

  /** @param {() => HTMLElement[]} content */
  function show(content) {
    if (!signal.aborted) {
      drawing.note(++drawings);
      body.classList.remove('stale');
      body.replaceChildren(...content());
    }
  }

  setTitle('Statistics');
  root.classList.add('fleet');
  root.append(...elements, body);
  addEventListener('themechange', () => draw(), { signal });
  refresh();
}

/**
 * @param {typeof import('chart.js').Chart} Charts
 * @param {(typeof GROUPINGS)[number]} grouping
 * @param {OutcomeGroup[]} all
 * @param {import('./filter.js').Filter} filter
 * @param {AbortSignal} signal
 */
function card(Charts, { by, title, column, without, leadsTo }, all, filter, signal) {
  const groups = all.toSorted((a, b) => b.failed - a.failed).slice(0, MAX_GROUPS);
  const outcomes = OUTCOMES.filter(([outcome]) => by !== 'failedNode' || outcome !== 'succeeded');
  const labels = groups.map(({ key }) => key ?? without);
  const addresses = groups.map(({ key }) => key && `#${leadsTo}${queryString({ ...filter, [by]: key })}`);
  const series = outcomes.map(([name, color]) => ({ label: word(name), color, values: groups.map(row => row[name]) }));
  /** @param {number} row */
  const onPick = row => addresses[row] && location.assign(addresses[row]);
  const rows = groups.map((group, row) =>
    h(
      'tr',
      {},
      h('td', { class: 'wrap' }, addresses[row] ? h('a', { href: addresses[row] }, labels[row]) : labels[row]),
      outcomes.map(([outcome]) => h('td', {}, group[outcome].toLocaleString())),
      [group.medianMs, group.p95Ms].map(ms => h('td', { class: 'time' }, ms === null ? '–' : duration(ms))),
    ),
  );
  const headings = [
    [column, ...series.map(({ label }) => label)].map(name => h('th', { scope: 'col' }, name)),
    ['Median', '95% within'].map(name => h('th', { scope: 'col', class: 'time' }, name)),
  ];
  return h(
    'section',
    { class: 'card outcomes', 'aria-label': title },
    h(
      'header',
      { class: 'row spread wrapping' },
      h('h2', {}, title),
      all.length > MAX_GROUPS && h('span', { class: 'muted' }, `The ${MAX_GROUPS} of ${all.length} that failed most`),
    ),
    groups.length === 0
      ? empty('None of these missions failed.')
      : [
          barChart(Charts, { title, labels, series, onPick }, signal),
          h('table', {}, h('thead', {}, h('tr', {}, headings)), h('tbody', {}, rows)),
        ],
  );
}
