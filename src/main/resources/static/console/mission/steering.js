import { h } from '../lib/dom.js';
import { action, confirmed, notice } from '../lib/feedback.js';
import { icon } from '../lib/icons.js';
import { isFinal } from '../lib/status.js';
import { send } from '../service/api.js';
import { session } from '../service/session.js';

/** The buttons that the mission's state allows. What they bring about is shown when its event comes. */
export function commandButtons({ id, name, state, waitingFor }) {
  if (!session.maySteer() || isFinal(state) || state === 'CANCELING') {
    return [];
  }
  const give = command => send('POST', `missions/${id}/${command}`);
  const question = {
    title: `Cancel “${name}”?`,
    text: 'The robot stops what it is doing. A canceled mission cannot be resumed.',
    yes: 'Cancel mission',
    no: 'Keep it',
  };
  const button = (label, symbol, handler, attributes) =>
    h('button', { 'data-key': label, onclick: action(handler), ...attributes }, icon(symbol), label);
  // Pause and Resume each keep their own place, so that a second click never sets a robot off again.
  return [
    state !== 'QUEUED' && [
      button('Pause', 'pause', () => give('pause'), { disabled: state !== 'RUNNING' && waitingFor !== 'preemption' }),
      button('Resume', 'play', () => give('resume'), { disabled: state !== 'PAUSED' }),
    ],
    button('Cancel', 'stop', async () => (await confirmed(question)) && give('cancel'), { class: 'danger' }),
  ];
}

export function questionNotice(missionId, { id, question, options }) {
  const answer = text => send('POST', `missions/${missionId}/answer`, { body: { question: id, answer: text } });
  const ways = options.length
    ? h(
        'div',
        { class: 'row wrapping' },
        options.map(option => h('button', { onclick: action(() => answer(option)) }, option)),
      )
    : h(
        'form',
        { class: 'row', onsubmit: action(form => answer(form.elements.answer.value)) },
        h('input', { name: 'answer', 'aria-label': 'Answer', autocomplete: 'off', required: true }),
        h('button', { class: 'solid' }, 'Answer'),
      );
  return h(
    'div',
    { 'data-key': id },
    notice(
      'WARNING',
      h('strong', { class: 'wrap' }, question),
      session.maySteer() ? ways : h('span', { class: 'muted' }, 'Only an operator can answer.'),
    ),
  );
}
