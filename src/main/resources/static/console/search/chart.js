// @ts-check
import { h } from '../lib/dom.js';
import { shorten } from '../lib/format.js';

/** @import { Chart } from 'chart.js' */

/** @typedef {{ label: string, color: string, values: number[] }} Series `color` names a variable of the style sheet. */

const ROW_PIXELS = 28;
const AXIS_AND_LEGEND_PIXELS = 64;
const LABEL_LENGTH = 20;
const LABEL_PIXELS = 150;

/** @type {Promise<typeof Chart> | null} */
let library = null;

/** Chart.js is larger than the rest of the console, so only a view with a chart loads it. */
export function loadCharts() {
  library ??= new Promise((resolve, reject) => {
    const onload = () => resolve(Reflect.get(window, 'Chart'));
    const onerror = () => {
      library = null;
      reject(new Error('The charts could not be loaded.'));
    };
    document.head.append(h('script', { src: 'webjars/chart.js/dist/chart.umd.min.js', onload, onerror }));
  });
  return library;
}

/**
 * Stacked bars from left to right, until the signal aborts.
 * @param {typeof Chart} Charts
 * @param {{ title: string, labels: string[], series: Series[], onPick: (row: number) => void }} content
 * @param {AbortSignal} signal
 */
export function barChart(Charts, { title, labels, series, onPick }, signal) {
  const canvas = h('canvas', { role: 'img', 'aria-label': `${title}, as a chart` });
  const height = `${labels.length * ROW_PIXELS + AXIS_AND_LEGEND_PIXELS}px`;
  const frame = h('div', { class: 'chart', style: { height } }, canvas);
  const [text, line] = [colorOf('--muted'), colorOf('--line')];
  Charts.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const chart = new Charts(canvas, {
    type: 'bar',
    data: {
      labels,
      datasets: series.map(({ label, color, values }) => ({
        label,
        data: values,
        backgroundColor: colorOf(color),
        barThickness: 16,
      })),
    },
    options: {
      indexAxis: 'y',
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', axis: 'y', intersect: false },
      onClick: (_, [bar]) => bar && onPick(bar.index),
      plugins: { legend: { position: 'bottom', align: 'end', labels: { color: text, boxWidth: 12 } } },
      scales: {
        x: { stacked: true, ticks: { color: text, precision: 0, maxTicksLimit: 7 }, grid: { color: line } },
        y: {
          stacked: true,
          ticks: { color: colorOf('--text'), autoSkip: false, callback: (_, row) => tail(labels[row]) },
          grid: { display: false },
          // The bars of all charts begin below one another.
          afterFit: axis => (axis.width = LABEL_PIXELS),
        },
      },
    },
  });
  signal.addEventListener('abort', () => chart.destroy());
  return frame;
}

/**
 * A node's path ends with what tells it from others.
 * @param {string} label
 */
function tail(label) {
  const last = label.slice(label.lastIndexOf('/') + 1);
  return shorten(label.length > LABEL_LENGTH && last !== label ? `…/${last}` : label, LABEL_LENGTH);
}

/**
 * A canvas knows neither variables nor `light-dark()`.
 * @param {string} variable
 */
function colorOf(variable) {
  const probe = document.head.appendChild(h('meta', { style: { color: `var(${variable})` } }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
