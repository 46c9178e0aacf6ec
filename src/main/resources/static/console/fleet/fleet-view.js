import { h } from '../lib/dom.js';
import { every } from '../lib/timing.js';
import { follow } from '../service/events.js';
import { setTitle } from '../shell/route.js';
import { missionList } from './mission-list.js';
import { robotList } from './robot-list.js';

/** Telemetry and running times are not in the fleet's events. */
const POLL_MILLIS = 2000;

export async function showFleet({ root, query, signal }) {
  setTitle('Fleet');
  const robots = robotList(signal, all => missions.setRobots(all));
  const missions = missionList(query, signal);
  root.classList.add('fleet');
  root.append(h('h1', { class: 'unseen' }, 'Fleet'), robots.element, missions.element);
  const refresh = () => {
    robots.refresh();
    missions.refresh();
  };
  refresh();
  every(POLL_MILLIS, refresh, signal);
  await follow(
    'events',
    (type, data) => {
      if (type === 'snapshot') {
        robots.setMissions(data.missions);
      } else if (type === 'mission') {
        robots.noteMission(data);
      }
      refresh();
    },
    signal,
  );
}
