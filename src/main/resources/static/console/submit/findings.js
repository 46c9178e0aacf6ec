import { h } from '../lib/dom.js';
import { count, duration, pairs } from '../lib/format.js';
import { chip, mark, markOf } from '../lib/status.js';

const MAX_COMMANDS = 200;

/** The nodes that a diagnostic is about: those of its name on its line. A subtree's are there once for each use. */
export function nodesOf({ file, line, node: name }, nodes) {
  const onLine = nodes.filter(node => node.line === line && node.file === file);
  const named = onLine.filter(node => node.name === name);
  return named.length || onLine.length > 1 ? named : onLine;
}

/** Gives each node the `finding` of its gravest diagnostic. Errors come first in the list. */
export function withFindings(nodes, diagnostics) {
  const marked = nodes.map(node => ({ ...node }));
  diagnostics.forEach(found =>
    nodesOf(found, marked).forEach(node => {
      node.finding ??= markOf(found.severity.toUpperCase());
    }),
  );
  return marked;
}

export function diagnosticList({ valid, diagnostics, shape }, onPick) {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const warnings = diagnostics.length - errors;
  return [
    h(
      'div',
      { class: 'row', role: 'status' },
      valid ? chip('SUCCESS', 'Valid') : chip('FAILURE', count(errors, 'error')),
      warnings > 0 && chip('WARNING', count(warnings, 'warning')),
      shape && h('span', { class: 'muted' }, `${count(shape.nodes, 'node')} on ${count(shape.depth, 'level')}`),
    ),
    h(
      'ul',
      { class: 'diagnostics' },
      diagnostics.map(found =>
        h(
          'li',
          {},
          h(
            'button',
            { class: 'quiet', onclick: () => onPick(found) },
            mark(found.severity.toUpperCase()),
            h('span', { class: 'wrap grow' }, found.message),
            h('code', { class: 'muted clip' }, `${found.file}:${found.line}`),
          ),
        ),
      ),
    ),
  ];
}

export function dryRunResult({ status, ticks, starts, commands, blackboard, error, failure }, periodMs) {
  const problem = error ?? failure;
  return [
    h(
      'div',
      { class: 'row wrapping' },
      h('strong', {}, 'Dry run'),
      chip(status, status === 'RUNNING' ? 'Still running' : undefined),
      h(
        'span',
        { class: 'muted' },
        `${count(starts, 'action')} in ${count(ticks, 'tick')}, ${duration((ticks - 1) * periodMs)} of virtual time`,
      ),
    ),
    problem && h('p', { class: 'refusal wrap' }, problem.message),
    h(
      'ol',
      { class: 'commands' },
      commands
        .slice(0, MAX_COMMANDS)
        .map(({ tick, start, halt, inputs }) =>
          h(
            'li',
            {},
            h('span', { class: 'muted nowrap' }, `tick ${tick}`),
            h('span', { class: 'wrap' }, start ?? `Halt ${halt}`, ' ', h('code', { class: 'muted' }, pairs(inputs))),
          ),
        ),
    ),
    commands.length > MAX_COMMANDS &&
      h('p', { class: 'muted' }, `${count(commands.length - MAX_COMMANDS, 'more command')}.`),
    Object.keys(blackboard).length > 0 &&
      h('p', { class: 'wrap' }, 'Blackboard at the end: ', h('code', { class: 'muted' }, pairs(blackboard))),
  ];
}
