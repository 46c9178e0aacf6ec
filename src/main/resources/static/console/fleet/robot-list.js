import { h, patch } from '../lib/dom.js';
import { action, confirmed } from '../lib/feedback.js';
import { empty } from '../lib/panel.js';
import { chip, isFinal, mark } from '../lib/status.js';
import { throttled } from '../lib/timing.js';
import { get, send } from '../service/api.js';
import { session } from '../service/session.js';
import { queryString } from '../shell/route.js';

const AT_FIRST = 12;
const MORE = 60;
const LOW_BATTERY = 20;

export function robotList(signal, onRobots) {
  const search = h('input', {
    type: 'search',
    placeholder: 'Find a robot',
    'aria-label': 'Find a robot',
    hidden: true,
    oninput: draw,
  });
  const tally = h('span', { class: 'muted' });
  const cards = h('div', {});
  const missions = new Map();
  let robots = [];
  let limit = AT_FIRST;

  const refresh = throttled(
    async () => {
      robots = (await get('robots', { signal })).items;
      onRobots(robots);
      draw();
    },
    500,
    signal,
  );

  function draw() {
    const words = search.value.trim().toLowerCase();
    const found = robots.filter(robot => robot.id.toLowerCase().includes(words));
    if (robots.length > AT_FIRST) {
      // Those that need someone must not be among the hidden ones.
      found.sort((a, b) => needsCare(b) - needsCare(a));
    }
    const showMore = () => {
      limit += MORE;
      draw();
    };
    search.hidden = robots.length <= AT_FIRST && !words;
    tally.textContent = `${robots.filter(robot => robot.link === 'ONLINE').length} of ${robots.length} online`;
    patch(
      cards,
      h(
        'ul',
        { class: 'robots' },
        found.slice(0, limit).map(robot => card(robot, missions.get(robot.mission), refresh, signal)),
      ),
      found.length === 0 &&
        empty(words ? 'No robot has this in its name.' : 'There are no robots yet. Add one with PUT /robots/{id}.'),
      found.length > limit &&
        h('button', { class: 'quiet more', onclick: showMore }, `Show more (${found.length - limit} hidden)`),
    );
  }

  function noteMission(mission) {
    if (isFinal(mission.state) || !mission.robot) {
      missions.delete(mission.id);
    } else {
      missions.set(mission.id, mission);
    }
  }

  return {
    element: h(
      'section',
      { 'aria-label': 'Robots' },
      h('div', { class: 'heading' }, h('h2', {}, 'Robots'), tally, h('span', { class: 'grow' }), search),
      cards,
    ),
    refresh,
    noteMission,
    setMissions(unfinished) {
      missions.clear();
      unfinished.forEach(noteMission);
    },
  };
}

const needsCare = robot => robot.blocked || robot.link !== 'ONLINE';

function card(robot, mission, refresh, signal) {
  const isOnline = robot.link === 'ONLINE';
  return h(
    'li',
    { class: 'card robot', 'data-key': robot.id },
    h(
      'div',
      { class: 'row spread' },
      h(
        'a',
        {
          class: 'robot-name clip',
          href: `#/${queryString({ robot: robot.id })}`,
          title: `The missions of ${robot.id}`,
        },
        robot.id,
      ),
      isOnline ? chip('SUCCESS', 'Online') : chip('FAILURE', 'Offline'),
    ),
    h(
      'div',
      { class: 'row spread muted' },
      battery(robot.telemetry.battery),
      robot.adapter === 'sim' ? 'simulated' : robot.adapter,
    ),
    h(
      'div',
      { class: 'row spread robot-work' },
      robot.mission
        ? h(
            'a',
            { class: 'row clip', href: `#/missions/${robot.mission}` },
            mark(mission?.state ?? 'RUNNING'),
            h('span', { class: 'clip' }, mission?.name ?? 'Current mission'),
          )
        : h('span', { class: 'muted' }, 'No mission'),
      robot.queueLength > 0 &&
        h(
          'a',
          { class: 'nowrap', 'data-key': 'queue', href: `#/${queryString({ robot: robot.id, state: 'QUEUED' })}` },
          `${robot.queueLength} queued`,
        ),
    ),
    !isOnline && robot.linkError && h('p', { class: 'refusal small wrap' }, robot.linkError),
    robot.blocked &&
      h(
        'div',
        { class: 'row spread wrapping' },
        chip('WARNING', 'Stop not confirmed'),
        session.maySteer() && h('button', { onclick: action(() => release(robot, signal).then(refresh)) }, 'Release'),
      ),
  );
}

function battery(percent) {
  return typeof percent === 'number'
    ? h(
        'span',
        { class: 'row' },
        h(
          'span',
          { class: `battery ${percent < LOW_BATTERY ? 'low' : ''}` },
          h('span', { style: { width: `${Math.max(0, Math.min(100, percent))}%` } }),
        ),
        h('span', { class: 'unseen' }, 'Battery'),
        `${Math.round(percent)}%`,
      )
    : h('span', {}, 'No battery reading');
}

async function release({ id, unconfirmedCancels }, signal) {
  const question = {
    title: `Release ${id}?`,
    text: 'It never confirmed that an action stopped. Release it only if you know that it stands still. Its next mission starts at once.',
    yes: 'Release',
    no: 'Keep blocked',
  };
  if (await confirmed(question, signal)) {
    await send('POST', `robots/${encodeURIComponent(id)}/release`, { body: { actions: unconfirmedCancels } });
  }
}
