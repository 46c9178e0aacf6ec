// @ts-check
import { h, patch } from '../lib/dom.js';
import { confirmed } from '../lib/feedback.js';
import { mark } from '../lib/status.js';

const MAX_DIAGNOSTICS = 20;

/** @import { Diagnostic } from '../submit/types.js' */

/**
 * Asks with a form, and then calls `perform`. If that fails, it asks again with the cause and with what was filled in.
 * @template Result
 * @param {Parameters<typeof confirmed>[0]} question
 * @param {AbortSignal} signal
 * @param {() => Promise<Result>} perform
 * @returns {Promise<Result | null>} null if the user has declined
 */
export async function submitted(question, signal, perform) {
  const refusal = h('div', { role: 'alert' });
  const content = h('div', { class: 'dialog-form' }, question.content, refusal);
  while (await confirmed({ ...question, content }, signal)) {
    try {
      return await perform();
    } catch (/** @type {any} */ error) {
      if (signal.aborted) {
        throw error;
      }
      patch(
        refusal,
        error.diagnostics?.length ? findings(error.diagnostics) : h('p', { class: 'refusal' }, error.message),
      );
    }
  }
  return null;
}

/** @param {Diagnostic[]} diagnostics */
export function findings(diagnostics) {
  return h(
    'ul',
    { class: 'findings' },
    diagnostics
      .slice(0, MAX_DIAGNOSTICS)
      .map(({ severity, message, file, line }) =>
        h(
          'li',
          {},
          mark(severity.toUpperCase()),
          h('span', {}, message, ' ', h('code', { class: 'muted' }, `${file}:${line}`)),
        ),
      ),
    diagnostics.length > MAX_DIAGNOSTICS && h('li', { class: 'muted' }, `${diagnostics.length - MAX_DIAGNOSTICS} more`),
  );
}
