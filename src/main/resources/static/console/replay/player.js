import { h, patch } from '../lib/dom.js';
import { clock, duration } from '../lib/format.js';
import { icon, iconButton } from '../lib/icons.js';

/** Playing keeps the mission's pace, but lingers on quick steps and does not sit out long waits. */
const SHORTEST_STEP_MILLIS = 120;
const LONGEST_STEP_MILLIS = 1200;

/** The slider and its buttons. `goTo` is called with a step. */
export function player(recording, goTo, signal) {
  const last = recording.steps.length - 1;
  const slider = h('input', {
    type: 'range',
    min: 0,
    max: last,
    value: 0,
    'aria-label': 'Step',
    oninput: () => byHand(slider.valueAsNumber),
  });
  const reading = h('span', { class: 'muted nowrap reading' });
  const toggle = h('button', {
    class: 'solid play',
    onclick: () => (timer ? stop() : play(recording.place === last ? 0 : recording.place + 1)),
  });
  let timer = null;

  function play(step) {
    goTo(step);
    const wait = recording.steps[step + 1]?.at - recording.step.at;
    timer =
      step < last &&
      setTimeout(() => play(recording.place + 1), Math.max(SHORTEST_STEP_MILLIS, Math.min(LONGEST_STEP_MILLIS, wait)));
    label();
  }

  function stop() {
    clearTimeout(timer);
    timer = null;
    label();
  }

  function byHand(step) {
    stop();
    goTo(step);
  }

  function label() {
    patch(toggle, icon(timer ? 'pause' : 'play'), timer ? 'Stop' : 'Play');
  }

  label();
  signal.addEventListener('abort', stop);
  return {
    element: h(
      'div',
      { class: 'row player' },
      toggle,
      iconButton('back', 'Previous step', () => byHand(recording.place - 1)),
      iconButton('forward', 'Next step', () => byHand(recording.place + 1)),
      slider,
      reading,
    ),
    showStep() {
      const { at, tick } = recording.step;
      slider.value = recording.place;
      const place = recording.place ? `tick ${tick.toLocaleString()}` : 'start';
      const times = recording.isVirtual ? [duration(at)] : [clock(at), duration(at - recording.steps[0].at)];
      reading.textContent = [...times, place].join(' · ');
      slider.setAttribute('aria-valuetext', reading.textContent);
    },
  };
}
