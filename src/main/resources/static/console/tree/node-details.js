import { h } from '../lib/dom.js';
import { value, word } from '../lib/format.js';
import { empty, entryRow } from '../lib/panel.js';
import { chip } from '../lib/status.js';
import { outcome } from './model.js';

const COUNTERS = ['ticks', 'successes', 'failures', 'halts'];
const DIRECTIONS = { INPUT: 'in', OUTPUT: 'out', INOUT: 'in, out' };

/**
 * What the side bar says of a node. `valueOf` gives the value of a port that names an entry,
 * and `counted` says what the counters cover.
 */
export function nodeDetails(node, valueOf = port => port.value, counted = '') {
  if (!node) {
    return empty('Select a node to see its ports and counters.');
  }
  const result = outcome(node);
  const place = `${node.file}:${node.line}`;
  const isPast = node.status === 'IDLE' && result !== 'IDLE';
  return [
    h(
      'div',
      { class: 'row spread', 'data-key': 'name' },
      h('strong', { class: 'wrap' }, node.name),
      chip(result, isPast ? `Last run: ${result.toLowerCase()}` : word(result)),
    ),
    h(
      'p',
      { class: 'muted wrap' },
      [node.type !== node.name && node.type, node.kind, node.safety && 'safety', node.isCleanup && 'clean-up', place]
        .filter(fact => fact)
        .join(' · '),
    ),
    node.message && h('p', { class: 'message wrap', 'data-key': 'message' }, node.message),
    counted && node.ticks !== undefined && h('p', { class: 'muted small counted', 'data-key': 'counted' }, counted),
    h(
      'dl',
      { class: 'counters' },
      COUNTERS.filter(name => node[name] !== undefined).map(name =>
        h('div', {}, h('dt', {}, word(name)), h('dd', {}, node[name].toLocaleString())),
      ),
    ),
    (node.ports ?? []).map(port =>
      entryRow(port.name, portText(port, valueOf), h('span', { class: 'muted small' }, DIRECTIONS[port.direction])),
    ),
    Object.entries(node.guards ?? {}).map(([name, script]) =>
      entryRow(name, h('code', { class: 'entry-value' }, script)),
    ),
  ];
}

function portText(port, valueOf) {
  const now = port.entry && valueOf(port);
  return h(
    'code',
    { class: 'entry-value' },
    port.entry
      ? [h('span', { class: 'muted' }, `${port.text} = `), now === undefined ? h('i', {}, 'unset') : value(now)]
      : port.text,
    port.stale && h('span', { class: 'muted' }, ' (as sent; the entry has changed since)'),
  );
}
