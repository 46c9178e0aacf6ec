import { h, svg } from './dom.js';

const PATHS = {
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4',
  turn: 'M2 8h5M14 3H7v10h7M7 8h7',
  fold: 'M5 2l3 3 3-3M5 14l3-3 3 3M2 8h12',
  close: 'M4 4l8 8M12 4l-8 8',
  edit: 'M3 13l.7-3L11 2.7 13.3 5 6 12.3z',
  play: 'M4.5 3v10l8.5-5z',
  pause: 'M5.5 3v10M10.5 3v10',
  stop: 'M4 4h8v8H4z',
  back: 'M10 3 5 8l5 5',
  forward: 'M6 3l5 5-5 5',
  theme: 'M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7z',
};

export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: PATHS[name] }));
}

export function iconButton(name, label, onclick) {
  return h('button', { type: 'button', class: 'quiet square', title: label, 'aria-label': label, onclick }, icon(name));
}
