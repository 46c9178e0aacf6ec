import { h } from './dom.js';
import { value } from './format.js';

const MAX_ROWS = 200;

/** A section of the side bar that can be folded. */
export function panel(title, ...content) {
  return h('details', { class: 'panel', open: true, 'aria-label': title }, h('summary', {}, title), content);
}

export function empty(text) {
  return h('p', { class: 'empty' }, text);
}

export function entryRow(key, ...cells) {
  return h('div', { class: 'entry', 'data-key': key }, h('span', { class: 'entry-key', title: key }, key), cells);
}

export function entryValue(json) {
  // A long object breaks between its fields.
  const pieces = value(json).split(/(?<=,)/);
  return h('code', { class: 'entry-value' }, pieces.map(piece => [piece, h('wbr', {})]));
}

/** Rows for a Map's entries, sorted by key. */
export function entryRows(entries, whenEmpty, row = (key, json) => entryRow(key, entryValue(json))) {
  const keys = [...entries.keys()].sort();
  return [
    keys.slice(0, MAX_ROWS).map(key => row(key, entries.get(key))),
    keys.length === 0 && empty(whenEmpty),
    keys.length > MAX_ROWS && empty(`${keys.length - MAX_ROWS} more are not shown.`),
  ];
}
