// @ts-check
// A form's fields for the inputs that a tree declares, and the blackboard that they make.
import { h } from '../lib/dom.js';
import { parseJson } from '../lib/json.js';
import { boundField, readJson, readWholeNumber, textInput } from '../submit/fields.js';

/** @typedef {import('../submit/types.js').Input} Input */
/** @typedef {(subject: string, text: string) => unknown} Reader */

const BOOLEANS = { true: 'Yes', false: 'No' };

/** @type {Reader} */
const readText = (subject, text) => text;

/** @type {Reader} */
function readUnsigned(subject, text) {
  if (text.startsWith('-')) {
    throw new Error(`${subject}: “${text}” is below zero.`);
  }
  return readWholeNumber(subject, text);
}

/** @type {Reader} */
function readNumber(subject, text) {
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) || !Number.isFinite(Number(text))) {
    throw new Error(`${subject}: “${text}” is not a number such as 1.5.`);
  }
  return Number(text);
}

/** @type {Reader} */
function readBoolean(subject, text) {
  if (!Object.hasOwn(BOOLEANS, text)) {
    throw new Error(`${subject}: “${text}” is neither true nor false.`);
  }
  return text === 'true';
}

/** A name such as 007, 1.10 or 4E5 stays as it is spelt. @type {Reader} */
function readAny(subject, text) {
  if (/^[[{"]/.test(text)) {
    return readJson(subject, text);
  }
  const isPlain = Object.hasOwn(BOOLEANS, text) || (/^-?[\d.]+$/.test(text) && String(Number(text)) === text);
  return isPlain ? parseJson(text) : text;
}

/** @type {(readItem: Reader) => Reader} */
const listOf = readItem => (subject, text) =>
  text
    .replace(/;$/, '')
    .split(';')
    .map(item => readItem(subject, item.trim()));

/** By the API's names of the types. @type {Record<string, { hint: string, read: Reader }>} */
const TYPES = {
  ANY: { hint: '', read: readAny },
  TEXT: { hint: 'Text', read: readText },
  INTEGER: { hint: 'A whole number', read: readWholeNumber },
  UNSIGNED: { hint: 'A whole number, 0 or more', read: readUnsigned },
  NUMBER: { hint: 'A number', read: readNumber },
  BOOLEAN: { hint: '', read: readBoolean },
  TEXTS: { hint: 'Texts, as in a; b', read: listOf(readText) },
  INTEGERS: { hint: 'Whole numbers, as in 1; 2', read: listOf(readWholeNumber) },
  NUMBERS: { hint: 'Numbers, as in 1.5; 2', read: listOf(readNumber) },
  BOOLEANS: { hint: 'As in true; false', read: listOf(readBoolean) },
};

/** @param {Input} input */
const typeOf = input => TYPES[input.type] ?? TYPES.ANY;

/** No input's name can then be taken for a property that every object has. @param {Input} input */
const keyOf = input => `input ${input.name}`;

/**
 * @param {Input} input
 * @param {Record<string, string>} values as they are typed
 * @param {() => void} onChange
 */
export function inputField(input, values, onChange) {
  const control = input.type === 'BOOLEAN' ? yesOrNo(input) : textInput({ placeholder: input.default });
  control.required = input.required;
  const fallback = Object.entries(BOOLEANS).find(([text]) => input.type === 'BOOLEAN' && text === input.default);
  const need = input.default === null ? 'Optional' : `Default: ${fallback?.[1] ?? input.default}`;
  const facts = [input.required ? 'Required' : need, typeOf(input).hint].filter(text => text).join(' · ');
  control.ariaDescription = `${facts}. ${input.description}`;
  return h(
    'div',
    { class: 'input-field' },
    boundField(input.name, control, { values, name: keyOf(input), onChange }),
    input.description && h('p', { class: 'wrap small' }, input.description),
    h('p', { class: 'muted small wrap' }, facts),
  );
}

/** @param {Input} input */
function yesOrNo(input) {
  return h(
    'select',
    {},
    h('option', { value: '' }, input.default !== null ? 'The default' : input.required ? 'Choose…' : 'Not given'),
    Object.entries(BOOLEANS).map(([value, label]) => h('option', { value }, label)),
  );
}

/**
 * The entries for the fields that are filled in. The service gives the others their defaults.
 * @param {Input[]} inputs
 * @param {Record<string, string>} values
 */
export function readInputs(inputs, values) {
  return Object.fromEntries(
    inputs
      .map(input => ({ input, text: (values[keyOf(input)] ?? '').trim() }))
      .filter(({ text }) => text !== '')
      .map(({ input, text }) => [input.name, typeOf(input).read(input.name, text)]),
  );
}
