import { h } from '../lib/dom.js';
import { duration, pairs } from '../lib/format.js';
import { empty } from '../lib/panel.js';
import { mark, markOf } from '../lib/status.js';

const MAX_BARS = 3000;

/** The recording's actions on the wall clock, with a lane for each type. `onPick` gets a step, and perhaps a node. */
export function timeline(recording, onPick) {
  const { steps, actions } = recording;
  const [start, end] = [steps[0].at, steps.at(-1).at];
  const percent = millis => `${(100 * millis) / Math.max(1, end - start)}%`;
  const cursor = h('div', { class: 'cursor' });

  const bar = action => {
    const took = (action.to ?? end) - action.from;
    const label = `${action.node} ${pairs(action.inputs)}: ${action.state.toLowerCase()}, ${duration(took)}`;
    return h(
      'button',
      {
        class: 'bar',
        tabindex: -1,
        title: label,
        'aria-label': label,
        'data-mark': markOf(action.state),
        style: { left: percent(action.from - start), width: percent(took) },
        onclick: event => {
          event.stopPropagation();
          onPick(action.step, action.nodeId);
        },
      },
      mark(action.state),
      h(
        'span',
        { class: 'clip' },
        Object.values(action.inputs ?? {}).find(input => typeof input === 'string'),
      ),
    );
  };
  const pickTime = ({ currentTarget, clientX }) => {
    const { x, width } = currentTarget.getBoundingClientRect();
    onPick(steps.findLastIndex(step => step.at <= start + ((end - start) * (clientX - x)) / width));
  };

  const rows = lanes(actions.slice(0, MAX_BARS));
  return {
    element:
      rows.length === 0
        ? empty('The mission started no action.')
        : h(
            'div',
            { class: 'timeline', role: 'group', 'aria-label': 'Actions' },
            h(
              'div',
              { class: 'lanes' },
              h(
                'div',
                {},
                rows.map(([first]) => h('div', { class: 'lane clip', title: first.action }, first.action)),
              ),
              h(
                'div',
                { class: 'tracks', onclick: pickTime },
                rows.map(row => h('div', { class: 'lane' }, row.map(bar))),
                cursor,
              ),
            ),
            actions.length > MAX_BARS && empty(`Only the first ${MAX_BARS} actions are drawn.`),
          ),
    showStep() {
      cursor.style.left = percent(recording.step.at - start);
    },
  };
}

/** Actions of one type that overlap get lanes of their own. */
function lanes(actions) {
  const rows = [];
  for (const action of actions) {
    const row = rows.find(other => other[0].action === action.action && other.at(-1).to <= action.from);
    if (row) {
      row.push(action);
    } else {
      rows.push([action]);
    }
  }
  return rows;
}
