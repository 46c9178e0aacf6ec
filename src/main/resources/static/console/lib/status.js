import { h, svg } from './dom.js';
import { word } from './format.js';

const CIRCLE = 'M8 0a8 8 0 1 0 0 16A8 8 0 0 0 8 0';
const SQUARE = 'M3 .5h10A2.5 2.5 0 0 1 15.5 3v10a2.5 2.5 0 0 1-2.5 2.5H3A2.5 2.5 0 0 1 .5 13V3A2.5 2.5 0 0 1 3 .5';
const OCTAGON = 'M4.7 0h6.6L16 4.7v6.6L11.3 16H4.7L0 11.3V4.7z';
const DIAMOND = 'M8-.5 16.5 8 8 16.5-.5 8z';

/** Each status has an outline and a sign of its own on a 16-pixel grid, so that none depends on its color. */
export const MARKS = {
  RUNNING: { shape: 'M2 .5 16 8 2 15.5z', sign: '' },
  SUCCESS: { shape: CIRCLE, sign: 'm4.5 8.3 2.4 2.4 4.6-5' },
  FAILURE: { shape: SQUARE, sign: 'm5 5 6 6m0-6-6 6' },
  HALTED: { shape: OCTAGON, sign: 'M4.5 8h7' },
  SKIPPED: { shape: DIAMOND, sign: 'm6.8 5.3 2.7 2.7-2.7 2.7' },
  PAUSED: { shape: CIRCLE, sign: 'M6 5v6m4-6v6' },
  QUEUED: { shape: CIRCLE, sign: 'M8 4.2V8l2.6 1.8' },
  COMMAND: { shape: 'M8 1a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M1.5 15.5a6.5 6 0 0 1 13 0z', sign: '' },
  WARNING: { shape: 'M8 0 16.5 15H-.5z', sign: 'M8 6v3.5m0 2.7v.1' },
};

const MARK_OF_STATE = {
  SUCCEEDED: 'SUCCESS',
  FAILED: 'FAILURE',
  ERROR: 'FAILURE',
  CANCELING: 'HALTED',
  CANCELED: 'HALTED',
};

export const WAITS = {
  robot: 'Waiting for its turn on the robot',
  link: 'Waiting for the link to the robot',
  cancel: 'Waiting for the robot to stop',
  preemption: 'Preempted by another mission',
  operator: 'Waiting for an operator',
  store: 'Waiting for the store',
  recovery: 'Parked until a process can run it',
  hold: 'Waiting for its robot to be resumed',
  resource: 'Waiting for a resource',
  rendezvous: 'Waiting for the other parties',
  cleanup: 'Cleaning up',
  uninterruptible: 'Finishing a step that cannot be interrupted',
};

export const UNFINISHED = ['QUEUED', 'RUNNING', 'PAUSED', 'CANCELING'];

export const isFinal = state => ['SUCCEEDED', 'FAILED', 'CANCELED'].includes(state);

export const waitText = wait => WAITS[wait] ?? wait;

/** The state to draw a mission in. One that is RUNNING, but can get nothing through to its robot, is a warning. */
export const shownState = ({ state, waitingFor }) =>
  state === 'RUNNING' && ['store', 'link', 'recovery'].includes(waitingFor) ? 'WARNING' : state;

/**
 * A mission's error in short: the node and the reason.
 * @param {import('../service/types.js').Failure} failure
 */
export const failureText = ({ message, file, line }) =>
  message.replace('The tree returned FAILURE: ', '').replace(` (${file}:${line})`, '');

/** The mark of a node's status, a mission's or action's state, or a diagnostic's severity. */
export const markOf = state => MARK_OF_STATE[state] ?? state;

export function mark(state) {
  const { shape, sign } = MARKS[markOf(state)] ?? { shape: '', sign: '' };
  return svg(
    'svg',
    { class: 'mark', viewBox: '0 0 16 16', 'data-mark': markOf(state), 'aria-hidden': 'true' },
    svg('path', { class: 'mark-shape', d: shape }),
    svg('path', { class: 'mark-sign', d: sign }),
  );
}

export function chip(state, label = word(state)) {
  return h('span', { class: 'chip', 'data-mark': markOf(state) }, markOf(state) in MARKS && mark(state), label);
}
