// @ts-check
import { h } from '../lib/dom.js';
import { action, notice } from '../lib/feedback.js';
import { send } from '../service/api.js';
import { session } from '../service/session.js';
import { draft } from '../submit/drafts.js';

/** @import { Question } from '../service/types.js' */

const MAX_DRAFTS = 50;

/**
 * The buttons or the field that answer a question. They belong to it alone, even if the next has the same words.
 * @param {string} missionId
 * @param {Question} question
 */
export function answerControls(missionId, { id, question, options }) {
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
    : answerForm(id, `${missionId} ${question}`, answer);
}

/**
 * A hold or a pause withdraws a question and then asks it anew, so what is typed is kept by the question's words.
 * @param {string} id
 * @param {string} key
 * @param {(text: string) => Promise<unknown>} answer
 */
function answerForm(id, key, answer) {
  const drafts = draft('answers', { typed: /** @type {[string, string][]} */ ([]) });
  /** @param {string} text */
  const keep = text => {
    const others = drafts.typed.filter(([other]) => other !== key).slice(1 - MAX_DRAFTS);
    drafts.typed = text ? [...others, [key, text]] : others;
  };
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => keep(target.value);
  // The draft goes first, as the next question may be drawn before the reply comes.
  const onsubmit = action(form => {
    const text = form.elements.answer.value;
    keep('');
    return answer(text).catch(error => {
      keep(form.elements.answer.value);
      throw error;
    });
  });
  const input = h('input', {
    name: 'answer',
    'aria-label': 'Answer',
    placeholder: 'Your answer',
    autocomplete: 'off',
    required: true,
    oninput,
  });
  input.value = new Map(drafts.typed).get(key) ?? '';
  return h(
    'form',
    { class: 'row answers', 'data-key': id, onsubmit },
    input,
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
