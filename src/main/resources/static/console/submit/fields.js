// @ts-check
// The fields of a form, and reading what was typed into them. A reader throws an error that names its field.
import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { parseJson } from '../lib/json.js';
import { typedValue } from '../mission/typed-value.js';

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @param {Record<string, unknown>} [attributes] */
export function textInput(attributes) {
  return h('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', ...attributes });
}

/**
 * A labelled control that shows `values[name]`, and writes there as it is changed.
 * @param {string} label
 * @param {Control} control
 * @param {{ values: Record<string, any>, name: string, onChange: () => void }} binding
 */
export function boundField(label, control, { values, name, onChange }) {
  control.value = Object.hasOwn(values, name) ? values[name] : '';
  control.oninput = () => {
    values[name] = control.value;
    onChange();
  };
  return field(label, control);
}

/**
 * @param {string} subject
 * @param {string} text begins with a brace, a bracket or a quote
 */
export function readJson(subject, text) {
  try {
    return typedValue(text);
  } catch (error) {
    throw new Error(`${subject}: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {string} subject
 * @param {string} text
 * @returns {import('./types.js').Body}
 */
export function readObject(subject, text) {
  if (!/^\s*(\{|$)/.test(text)) {
    throw new Error(`${subject} must be a JSON object, in braces.`);
  }
  return /** @type {import('./types.js').Body} */ (readJson(subject, text.trim() || '{}'));
}

/**
 * Reads `order:A-1042, ward:3`. An equals sign does as well as the colon.
 * @param {string} subject
 * @param {string} text
 */
export function readLabels(subject, text) {
  /** @type {Map<string, string>} */
  const labels = new Map();
  for (const pair of text.split(',').filter(piece => piece.trim())) {
    const [, name, value] = /^\s*([^=:\s][^=:]*?)\s*[=:]\s*(.*?)\s*$/.exec(pair) ?? [];
    if (!name || labels.has(name)) {
      throw new Error(`${subject}: “${pair.trim()}” ${name ? 'repeats a name' : 'is not of the form name:value'}.`);
    }
    labels.set(name, value);
  }
  return Object.fromEntries(labels);
}

/**
 * A whole number keeps all its digits.
 * @param {string} subject
 * @param {string} text
 */
export function readWholeNumber(subject, text) {
  if (!/^[-+]?\d+$/.test(text)) {
    throw new Error(`${subject}: “${text}” is not a whole number.`);
  }
  return parseJson(String(BigInt(text)));
}
