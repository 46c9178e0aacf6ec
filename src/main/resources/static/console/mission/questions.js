// @ts-check
import { h } from '../lib/dom.js';
import { action, notice } from '../lib/feedback.js';
import { send } from '../service/api.js';
import { session } from '../service/session.js';

/** @import { Question } from '../service/types.js' */

/**
 * The buttons or the field that answer a question. They belong to it alone, even if the next has the same words.
 * @param {string} missionId
 * @param {Question} question
 */
export function answerControls(missionId, { id, options }) {
  if (!session.maySteer()) {
    return h('span', { class: 'muted' }, 'Only an operator can answer.');
  }
  /** @param {string} text */
  const answer = text => send('POST', `missions/${missionId}/answer`, { body: { question: id, answer: text } });
  return options.length
    ? h(
        'div',
        { class: 'row wrapping answers', 'data-key': id },
        options.map(option => h('button', { 'data-guard': id, onclick: action(() => answer(option)) }, option)),
      )
    : h(
        'form',
        { class: 'row answers', 'data-key': id, onsubmit: action(form => answer(form.elements.answer.value)) },
        h('input', { name: 'answer', 'aria-label': 'Answer', autocomplete: 'off', required: true }),
        h('button', { class: 'solid', 'data-guard': id }, 'Answer'),
      );
}

/**
 * @param {string} missionId
 * @param {Question} question
 */
export function questionNotice(missionId, question) {
  return h(
    'div',
    { 'data-key': question.id },
    notice('WARNING', h('strong', { class: 'wrap' }, question.question), answerControls(missionId, question)),
  );
}
