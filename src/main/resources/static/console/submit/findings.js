// @ts-check
import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { chip, mark, markOf } from '../lib/status.js';

/** @typedef {import('./types.js').Diagnostic} Diagnostic */
/** @typedef {import('./types.js').TreeNode} TreeNode */
/** @typedef {(found: Diagnostic) => void} OnPick */

/**
 * The nodes that a diagnostic is about: those of its name on its line. A subtree's are there once for each use.
 * @template {TreeNode} T
 * @param {Diagnostic} found
 * @param {T[]} nodes
 */
export function nodesOf({ file, line, node: name }, nodes) {
  const onLine = nodes.filter(node => node.line === line && node.file === file);
  const named = onLine.filter(node => node.name === name);
  return named.length || onLine.length > 1 ? named : onLine;
}

/**
 * Gives each node the `finding` of its gravest diagnostic. Errors come first in the list.
 * @param {TreeNode[]} nodes
 * @param {Diagnostic[]} diagnostics
 */
export function withFindings(nodes, diagnostics) {
  /** @type {(TreeNode & { finding?: string })[]} */
  const marked = nodes.map(node => ({ ...node }));
  diagnostics.forEach(found =>
    nodesOf(found, marked).forEach(node => {
      node.finding ??= markOf(found.severity.toUpperCase());
    }),
  );
  return marked;
}

/** @param {Pick<import('./types.js').Validation, 'valid' | 'diagnostics' | 'shape'>} validation */
export function verdict({ valid, diagnostics, shape }) {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const warnings = diagnostics.length - errors;
  return h(
    'div',
    { class: 'row wrapping', role: 'status' },
    valid ? chip('SUCCESS', 'Valid') : chip('FAILURE', count(errors, 'error')),
    warnings > 0 && chip('WARNING', count(warnings, 'warning')),
    shape && h('span', { class: 'muted' }, `${count(shape.nodes, 'node')} on ${count(shape.depth, 'level')}`),
  );
}

/**
 * @param {Diagnostic[]} diagnostics
 * @param {OnPick} onPick
 */
export function diagnosticList(diagnostics, onPick) {
  return h(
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
          h('code', { class: 'muted clip' }, h('bdi', {}, `${found.file}:${found.line}`)),
        ),
      ),
    ),
  );
}

/**
 * Why a request was refused, or could not be made.
 * @param {Error & { diagnostics?: Diagnostic[] }} error
 * @param {OnPick} onPick
 */
export function refusal({ message, diagnostics }, onPick) {
  return diagnostics
    ? [verdict({ valid: false, diagnostics }), diagnosticList(diagnostics, onPick)]
    : h('p', { class: 'refusal wrap', role: 'alert' }, message);
}
