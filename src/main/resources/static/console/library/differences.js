// @ts-check
// The differences between two versions of a library entry.
import { h } from '../lib/dom.js';
import { count, shorten } from '../lib/format.js';
import { loadJsDiff } from '../lib/jsdiff.js';
import { empty } from '../lib/panel.js';

/** @typedef {import('../submit/types.js').Sources} Sources */
/** @typedef {typeof import('diff')} JsDiff */
/** @typedef {{ oldStart: number, newStart: number, lines: string[] }} Hunk Each line begins with +, - or a space. */
/** @typedef {{ name: string, before?: string, after?: string }} FilePair */

const MAX_FILES = 100;
const MAX_ROWS = 3000;
const MAX_LINE_LENGTH = 2000;
const MAX_CHANGED_LINES = 2000;
const MAX_MILLIS = 3000;
const TOO_LONG = new Error('The comparison takes too long.');

/**
 * @param {Sources | null} from
 * @param {Sources} to
 */
export async function differences(from, to) {
  const jsdiff = await loadJsDiff();
  const pairs = changedFiles(from?.files ?? {}, to.files);
  const settings = from ? changedSettings(from, to) : [];
  const budget = { rows: MAX_ROWS, deadline: performance.now() + MAX_MILLIS };
  return [
    settings.map(text => h('p', { class: 'card wrap' }, text)),
    pairs.slice(0, MAX_FILES).map(pair => fileCard(pair, hunksOf(pair, jsdiff, budget.deadline), budget)),
    pairs.length > MAX_FILES && empty(`${count(pairs.length - MAX_FILES, 'more file')} changed.`),
    pairs.length + settings.length === 0 && empty('These versions are the same.'),
  ];
}

/**
 * @param {Record<string, string>} from
 * @param {Record<string, string>} to
 * @returns {FilePair[]}
 */
function changedFiles(from, to) {
  const [before, after] = [from, to].map(files => new Map(Object.entries(files)));
  const names = [...new Set([...before.keys(), ...after.keys()])];
  // A single file has whatever name its request gave it.
  if (before.size === 1 && after.size === 1 && names.length === 2) {
    return [{ name: names.join(' → '), before: before.get(names[0]), after: after.get(names[1]) }];
  }
  return names
    .sort()
    .map(name => ({ name, before: before.get(name), after: after.get(name) }))
    .filter(pair => pair.before !== pair.after);
}

/**
 * They decide which tree runs, and stand in no file.
 * @param {Sources} from
 * @param {Sources} to
 */
function changedSettings(from, to) {
  const isProject = [from, to].some(({ files }) => Object.keys(files).length > 1);
  return [
    ['main tree', from.mainTree, to.mainTree],
    isProject ? ['main file', from.mainFile, to.mainFile] : [],
  ]
    .filter(([, before, after]) => before !== after)
    .map(([what, before = 'not set', after = 'not set']) => `The ${what} was ${before}, and is now ${after}.`);
}

/** @param {string} text */
const withLineFeeds = text => text.replace(/\r\n?/g, '\n').replace(/\n?$/, '\n');

/**
 * Gives nothing for files that are too different to compare in the time.
 * @param {FilePair} pair
 * @param {JsDiff} jsdiff
 * @param {number} deadline
 * @returns {Hunk[] | undefined}
 */
function hunksOf({ before, after }, jsdiff, deadline) {
  if (before === undefined || after === undefined) {
    const lines = withLineFeeds(before ?? after ?? '').split('\n');
    const sign = before === undefined ? '+' : '-';
    return [{ oldStart: 1, newStart: 1, lines: lines.slice(0, -1).map(line => sign + line) }];
  }
  let comparisons = 0;
  /** This release of jsdiff has no time limit of its own. @type {(one: string, other: string) => boolean} */
  const comparator = (one, other) => {
    if (comparisons++ % 1024 === 0 && performance.now() > deadline) {
      throw TOO_LONG;
    }
    return one === other;
  };
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES, comparator };
  try {
    return jsdiff.structuredPatch('', '', withLineFeeds(before), withLineFeeds(after), '', '', options)?.hunks;
  } catch (error) {
    if (error !== TOO_LONG) {
      throw error;
    }
    return undefined;
  }
}

/**
 * @param {FilePair} pair
 * @param {Hunk[] | undefined} hunks
 * @param {{ rows: number }} budget
 */
function fileCard({ name, before, after }, hunks, budget) {
  const lines = (hunks ?? []).flatMap(hunk => hunk.lines);
  const [added, removed] = ['+', '-'].map(sign => lines.filter(line => line[0] === sign).length);
  const hidden = lines.length - budget.rows;
  return h(
    'article',
    { class: 'card flush file-diff', 'data-key': name, 'aria-label': name },
    h(
      'header',
      { class: 'row' },
      h('strong', { class: 'wrap grow' }, name),
      h('span', { class: 'muted' }, before === undefined ? 'Added' : after === undefined && 'Removed'),
      added > 0 && h('span', { 'data-mark': 'SUCCESS' }, `+${added.toLocaleString()}`),
      removed > 0 && h('span', { 'data-mark': 'FAILURE' }, `−${removed.toLocaleString()}`),
    ),
    hunks?.map(hunk => budget.rows > 0 && hunkRows(hunk, budget)),
    !hunks && empty('This file has changed too much to compare here.'),
    hunks?.length === 0 && empty(before === after ? 'Only its name differs.' : 'Only its line endings differ.'),
    hidden > 0 && empty(`${count(hidden, 'more line')} cannot be shown here.`),
  );
}

/**
 * @param {Hunk} hunk
 * @param {{ rows: number }} budget
 */
function hunkRows({ oldStart, newStart, lines }, budget) {
  const shown = lines.slice(0, budget.rows);
  let [oldNumber, newNumber] = [oldStart, newStart];
  budget.rows -= shown.length;
  return h(
    'div',
    { class: 'hunk' },
    shown.map(line => {
      const [isAdded, isRemoved] = [line[0] === '+', line[0] === '-'];
      return h(
        'div',
        { 'data-mark': isAdded ? 'SUCCESS' : isRemoved && 'FAILURE' },
        h('span', {}, !isAdded && oldNumber++),
        h('span', {}, !isRemoved && newNumber++),
        h('span', {}, line[0]),
        h(isAdded ? 'ins' : isRemoved ? 'del' : 'code', {}, shorten(line.slice(1), MAX_LINE_LENGTH)),
      );
    }),
  );
}
