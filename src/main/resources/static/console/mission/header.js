import { viewSwitch } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { clock, duration } from '../lib/format.js';
import { chip, shownState } from '../lib/status.js';
import { queryString } from '../shell/route.js';
import { joined, labelTexts, missionLink, poolName, robotLink } from './links.js';

/** The top of the live view and of the replay. */
export function header(mission, isReplay, buttons) {
  const { id, name, state, labels, endedAt } = mission;
  const isHeldUp = shownState(mission) !== state;
  const present = endedAt ? 'Result' : 'Live';
  const views = { [present]: `#/missions/${id}`, Replay: `#/missions/${id}/replay` };
  const tag = label => h('a', { class: 'tag clip', href: `#/missions${queryString({ label })}`, title: label }, label);
  return [
    h(
      'div',
      { class: 'mission-name' },
      h(
        'div',
        { class: 'row' },
        h('h1', { class: 'wrap', title: name }, name || id),
        h('span', { role: 'status', 'aria-label': 'State' }, isHeldUp ? chip('WARNING', 'Held up') : chip(state)),
      ),
      h('p', { class: 'muted wrap' }, joined(facts(mission)), labelTexts(labels).map(tag)),
    ),
    h('div', { class: 'row wrapping mission-buttons' }, buttons),
    viewSwitch('Mission', views, isReplay ? 'Replay' : present),
  ];
}

function facts({ robot, pool, idle, priority, libraryTree, retryOf, createdAt, createdBy, startedAt, endedAt }) {
  return [
    robot ? robotLink(robot) : !pool && 'No robot',
    pool && h('a', { href: '#/site/pools' }, `pool ${poolName(pool).replace('Any robot', 'of all robots')}`),
    idle && 'its idle tree',
    libraryTree && `${libraryTree.name}, version ${libraryTree.version}`,
    priority !== 0 && `priority ${priority}`,
    retryOf && missionLink(retryOf, 'retry of a failed mission'),
    `submitted ${clock(createdAt)}${createdBy === 'anonymous' ? '' : ` by ${createdBy}`}`,
    startedAt && !endedAt && clock(startedAt) !== clock(createdAt) && `began ${clock(startedAt)}`,
    startedAt && endedAt && `took ${duration(new Date(endedAt) - new Date(startedAt))}`,
  ];
}
