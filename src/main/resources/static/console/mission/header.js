import { h } from '../lib/dom.js';
import { clock, duration } from '../lib/format.js';
import { chip } from '../lib/status.js';
import { queryString } from '../shell/route.js';

/** The top of the live view and of the replay. */
export function header(mission, isReplay, buttons) {
  const { id, name, state, robot, createdAt, createdBy, startedAt, endedAt } = mission;
  const facts = [
    robot ? h('a', { href: `#/${queryString({ robot })}` }, robot) : 'No robot',
    `submitted ${clock(createdAt)}${createdBy === 'anonymous' ? '' : ` by ${createdBy}`}`,
    startedAt &&
      `${endedAt ? 'took' : 'under way for'} ${duration(new Date(endedAt ?? Date.now()) - new Date(startedAt))}`,
  ].filter(fact => fact);
  return [
    h(
      'div',
      { class: 'mission-name' },
      h(
        'div',
        { class: 'row' },
        h('h1', { class: 'clip', title: name }, name || id),
        h('span', { role: 'status', 'aria-label': 'State' }, chip(state)),
      ),
      h(
        'p',
        { class: 'muted clip' },
        facts.map((fact, place) => [place > 0 && ' · ', fact]),
      ),
    ),
    h('div', { class: 'row', 'data-key': 'buttons' }, buttons),
    h(
      'nav',
      { class: 'switch', 'aria-label': 'Mission' },
      h('a', { href: `#/missions/${id}`, 'aria-current': !isReplay && 'page' }, endedAt ? 'Result' : 'Live'),
      h('a', { href: `#/missions/${id}/replay`, 'aria-current': isReplay && 'page' }, 'Replay'),
    ),
  ];
}
