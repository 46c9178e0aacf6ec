import { h } from '../lib/dom.js';
import { action, confirmed, Subject } from '../lib/feedback.js';
import { icon } from '../lib/icons.js';
import { isFinal } from '../lib/status.js';
import { send } from '../service/api.js';
import { session } from '../service/session.js';
import { cancelQuestion, forceQuestion } from './cancel.js';
import { move } from './move.js';
import { retry } from './retry.js';
import { swapTree } from './swap.js';

/**
 * Returns a function that gives the buttons which a mission's state allows. A dialog is withdrawn when what it asks
 * about changes. `onSent` is called after each command, whose effect is shown only once the service tells of it.
 */
export function steering(tree, onSent, signal) {
  const [stage, place, standstill] = [new Subject(signal), new Subject(signal), new Subject(signal)];
  const mayHaveCleanups = () => tree.nodes.length === 0 || tree.nodes.some(node => node.isCleanup);

  return mission => {
    const { id, state, paused, waitingFor, waitingReason, startedAt, robot, pool, priority, ticks, commands } = mission;
    const isWindingUp = state === 'CANCELING' || (state !== 'QUEUED' && waitingFor === 'cleanup');
    stage.note([startedAt, isFinal(state), state === 'CANCELING', isWindingUp]);
    place.note([state, robot, pool, priority]);
    standstill.note([state, ticks, robot, commands.findLast(({ command }) => command === 'tree')]);
    if (!session.maySteer()) {
      return [];
    }
    const give = command => send('POST', `missions/${id}/${command}`).finally(onSent);
    const askAndGive = async (question, command) => (await confirmed(question, stage.signal)) && give(command);
    const button = (label, symbol, handler, attributes) =>
      h(
        'button',
        { 'data-key': label, 'data-guard': label, onclick: action(handler), ...attributes },
        symbol && icon(symbol),
        label,
      );
    if (isFinal(state)) {
      return state === 'FAILED' && button('Retry…', 'play', () => retry(mission, signal), { class: 'solid' });
    }
    const isParked = waitingFor === 'recovery';
    // Each button keeps its own place, so that a second click on Pause never sets a robot off again.
    return [
      !isParked && [
        state === 'QUEUED' && !mission.idle && button('Move…', null, () => move(mission, place.signal)),
        button('Swap tree…', null, () => swapTree(mission, tree.nodes, standstill.signal), {
          disabled: state !== 'QUEUED' && state !== 'PAUSED',
          title: 'Give a queued or paused mission another tree',
        }),
        startedAt && [
          button('Pause', 'pause', () => give('pause'), { disabled: paused }),
          button('Resume', 'play', () => give('resume'), { disabled: !paused, 'data-guard': `${waitingReason}` }),
        ],
      ],
      isWindingUp
        ? button('Force cancel', 'stop', () => askAndGive(forceQuestion(mission), 'cancel?force=true'), DANGER)
        : button('Cancel', 'stop', () => askAndGive(cancelQuestion(mission, mayHaveCleanups()), 'cancel'), DANGER),
    ];
  };
}

const DANGER = { class: 'danger' };
