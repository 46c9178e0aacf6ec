// @ts-check
import { h } from './dom.js';

/**
 * A control with its title above it.
 * @param {string} title
 * @param {HTMLElement} control
 * @param {string} [classes]
 */
export function field(title, control, classes = '') {
  // The label's text would otherwise take in the options of a select.
  control.ariaLabel = title;
  return h('label', { class: `field ${classes}` }, title, control);
}

/**
 * Links to views that belong together.
 * @param {string} label
 * @param {Record<string, string>} addresses by the texts of their links
 * @param {string} current the text of the view that is shown
 */
export function viewSwitch(label, addresses, current) {
  return h(
    'nav',
    { class: 'switch', 'aria-label': label },
    Object.entries(addresses).map(([text, href]) => h('a', { href, 'aria-current': text === current && 'page' }, text)),
  );
}
