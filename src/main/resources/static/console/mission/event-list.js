import { h } from '../lib/dom.js';
import { clock, pairs, word } from '../lib/format.js';
import { empty } from '../lib/panel.js';
import { mark, waitText } from '../lib/status.js';

export const MAX_EVENTS = 100;

const COMMANDS = {
  pause: 'Paused',
  resume: 'Resumed',
  cancel: 'Canceled',
  'force-cancel': 'Canceled without clean-ups',
  answer: 'Answered',
  write: 'Blackboard written',
  tree: 'Tree swapped',
  move: 'Moved',
  assign: 'Given a robot',
  return: 'Returned to its pool',
};

/**
 * What a log says to a person. `line` is the index of the line that an event comes from.
 * @returns {{ at: number, line: number, key: string, mark: string, text: string, detail?: string }[]}
 */
export function toEvents(lines) {
  const events = [];
  const endings = new Map();
  let state = null;
  lines.forEach((line, index) => {
    const event = line.type === 'state' ? stateEvent(line, state) : toEvent(line);
    state = line.type === 'state' ? line : state;
    if (event) {
      events.push(Object.assign(event, { at: Date.parse(line.at), line: index }));
      event.key = `${line.tick} ${line.at} ${line.id ?? ''} ${event.text}`;
    }
    // An action's outputs, such as an operator's answer, follow its end in a line of their own.
    if (line.phase === 'ended') {
      endings.set(line.node, event);
    } else if (line.phase === 'outputs' && endings.has(line.node)) {
      const ending = endings.get(line.node);
      const outputs = Object.entries(line.outputs).filter(([, json]) => json !== null);
      ending.detail = details(ending.detail, pairs(Object.fromEntries(outputs)));
    }
  });
  return events;
}

const details = (...parts) => parts.filter(part => part).join(' · ');

function toEvent(line) {
  if (line.phase === 'started' || line.phase === 'ended') {
    return actionEvent(line);
  }
  if (line.type === 'mission') {
    return { mark: 'QUEUED', text: `Submitted by ${line.by}` };
  }
  if (line.type === 'command') {
    return { mark: 'COMMAND', text: `${COMMANDS[line.command] ?? word(line.command)} by ${line.by}` };
  }
  return ['lost', 'truncated'].includes(line.type) ? { mark: 'WARNING', text: line.reason } : null;
}

/** The path of a node without a name ends in its type and its id. */
function actionEvent({ phase, action, node, inputs, state, message }) {
  const place = node.replace(/::\d+$/, '');
  if (action === 'WithResource' && (phase === 'started' || state === 'SUCCEEDED')) {
    // Its action is only the wait for the grant. The node itself goes on, and may still fail.
    const text = `${place} ${phase === 'started' ? 'asked for' : 'granted'}`;
    return { mark: phase === 'started' ? 'QUEUED' : state, text, detail: inputs && pairs({ name: inputs.name }) };
  }
  const subject = place.endsWith(action) ? place : `${place} (${action})`;
  return phase === 'started'
    ? { mark: 'RUNNING', text: `${subject} started`, detail: pairs(inputs) }
    : { mark: state, text: `${subject} ${state.toLowerCase()}`, detail: message };
}

/** The service names the state again whenever what the mission waits for changes. Only the wait is news then. */
function stateEvent({ state, waitingFor }, before) {
  if (state !== before?.state) {
    return { mark: state, text: `Mission ${state.toLowerCase()}`, detail: waitingFor && waitText(waitingFor) };
  }
  return waitingFor && waitingFor !== before.waitingFor ? { mark: 'QUEUED', text: waitText(waitingFor) } : null;
}

/** Shows the latest of the events, which are in order, at the top. */
export function eventList(events, timeText = clock) {
  const row = event =>
    h(
      'li',
      { 'data-key': event.key },
      mark(event.mark),
      h(
        'span',
        { class: 'wrap' },
        event.text,
        event.detail && h('span', { class: 'muted event-detail' }, event.detail),
      ),
      h('time', { class: 'muted small nowrap', datetime: new Date(event.at).toISOString() }, timeText(event.at)),
    );
  return events.length === 0 ? empty('No events.') : h('ol', { class: 'events' }, events.map(row).reverse());
}
