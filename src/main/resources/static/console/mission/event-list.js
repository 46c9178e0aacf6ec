import { h } from '../lib/dom.js';
import { clock, pairs, word } from '../lib/format.js';
import { empty } from '../lib/panel.js';
import { mark, waitText } from '../lib/status.js';

export const MAX_EVENTS = 100;

const COMMANDS = {
  pause: 'Paused',
  resume: 'Resumed',
  cancel: 'Canceled',
  answer: 'Answered',
  write: 'Blackboard written',
};

/** What a line of the log says to a person, or undefined if it is not worth a row. Equal keys are the same event. */
export function toEvent(line) {
  const at = new Date(line.at).getTime();
  if (line.type === 'action' && line.phase === 'started') {
    return {
      at,
      key: `started ${line.id}`,
      mark: 'RUNNING',
      text: `${line.action} started`,
      detail: pairs(line.inputs),
    };
  }
  if (line.type === 'action' && line.phase === 'ended') {
    return {
      at,
      key: `ended ${line.id}`,
      mark: line.state,
      text: `${line.action} ${line.state.toLowerCase()}`,
      detail: line.message,
    };
  }
  if (line.type === 'state') {
    const text = `Mission ${line.state.toLowerCase()}`;
    return {
      at,
      key: `${text} ${line.waitingFor} ${at}`,
      isState: true,
      mark: line.state,
      text,
      detail: line.waitingFor && waitText(line.waitingFor),
    };
  }
  if (line.type === 'mission') {
    return { at, key: 'submitted', mark: 'QUEUED', text: `Submitted by ${line.by}` };
  }
  if (line.type === 'command') {
    return {
      at,
      key: `${line.command} ${at}`,
      mark: 'COMMAND',
      text: `${COMMANDS[line.command] ?? word(line.command)} by ${line.by}`,
    };
  }
  if (line.type === 'lost') {
    return { at, key: `lost ${line.tick}`, mark: 'WARNING', text: line.reason };
  }
  return line.type === 'truncated' ? { at, key: 'truncated', mark: 'WARNING', text: line.reason } : undefined;
}

/** Shows the latest of the events, which are in order, at the top. */
export function eventList(events, timeText = clock) {
  return events.length === 0
    ? empty('Nothing has happened yet.')
    : h(
        'ol',
        { class: 'events' },
        withoutRepeatedStates(events)
          .reverse()
          .map(event =>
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
              h('time', { class: 'muted small nowrap' }, timeText(event.at)),
            ),
          ),
      );
}

/** The service names the state again whenever what the mission waits for changes. Only the wait is news then. */
function withoutRepeatedStates(events) {
  let state;
  return events.flatMap(event => {
    const isRepeat = event.isState && event.text === state;
    state = event.isState ? event.text : state;
    if (!isRepeat) {
      return [event];
    }
    return event.detail ? [{ ...event, mark: 'QUEUED', text: event.detail, detail: null }] : [];
  });
}
