import { shorten } from '../lib/format.js';

const MAX_TEXT_WIDTH = 140;

/** Between the words of `pick up`, `pick_up`, `pick-up` and `PickUp`. */
const BREAKS = /(?<=[ _-])|(?<=[a-z])(?=[A-Z])/;

// The first that fits a type gives its symbol. R marks a reactive node, and a star one with memory.
const CONTROLS = [
  [/^ReactiveSequence$/, 'R→'],
  [/^ReactiveFallback$/, 'R?'],
  [/^SequenceWithMemory$|^SequenceStar$|^PersistentSequence$/, '→*'],
  [/Sequence/, '→'],
  [/Fallback/, '?'],
  [/Parallel/, '⇉'],
  [/Recovery|TryCatch/, '↩'],
  [/^Finally$/, '⇥'],
  [/RoundRobin/, '↻'],
  [/Switch|Else/, '⋔'],
];

export function symbol({ kind, type }) {
  if (kind === 'control') {
    return CONTROLS.find(([pattern]) => pattern.test(type))?.[1] ?? '≡';
  }
  return { decorator: '◇', subtree: '⊞' }[kind] ?? '';
}

const ruler = document.createElement('canvas').getContext('2d');

/**
 * A node's two lines of text, and the width that they take. A long name has both; a short one is followed by as much
 * of the type and the ports as fits. The sizes are those of tree.css.
 */
export function labels(node, fontFamily) {
  ruler.font = `600 13px ${fontFamily}`;
  const [first, rest] = takeWhatFits(tidy(node.name).split(BREAKS), '');
  const title = fit(first);
  if (rest.length) {
    const sequel = fit(rest.join('').trim());
    return { title: title.text, sequel: sequel.text, textWidth: Math.max(title.width, sequel.width) };
  }
  ruler.font = `11px ${fontFamily}`;
  const ports = (node.ports ?? []).filter(port => port.direction !== 'OUTPUT').map(portLabel);
  const facts = [node.name === node.type ? '' : node.type, ...ports].filter(text => text).map(tidy);
  const subtitle = fit(takeWhatFits(facts, ' · ')[0]);
  return { title: title.text, subtitle: subtitle.text, textWidth: Math.max(title.width, subtitle.width) };
}

/** A bare number says nothing without its port's name. */
function portLabel({ name, text }) {
  return /^(-?[\d.]+|true|false)$/.test(text) ? `${name} ${text}` : text;
}

const tidy = text => shorten(text.replace(/\s+/g, ' '), 80);

const widthOf = text => Math.ceil(ruler.measureText(text).width);

/** Joins at least one of the parts. Returns the text, and the parts that are left. */
function takeWhatFits(parts, separator) {
  let taken = parts.length;
  while (taken > 1 && widthOf(parts.slice(0, taken).join(separator)) > MAX_TEXT_WIDTH) {
    taken--;
  }
  return [parts.slice(0, taken).join(separator).trim(), parts.slice(taken)];
}

function fit(whole) {
  let text = whole;
  let width = widthOf(text);
  while (width > MAX_TEXT_WIDTH) {
    text = shorten(text, Math.min(text.length - 1, Math.ceil((text.length * MAX_TEXT_WIDTH) / width)));
    width = widthOf(text);
  }
  return { text, width };
}
