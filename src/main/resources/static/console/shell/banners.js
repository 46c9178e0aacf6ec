// @ts-check
import { resumeFleet } from '../fleet/commands.js';
import { holdOrigin } from '../fleet/condition.js';
import { h, patch } from '../lib/dom.js';
import { action, notice, Subject } from '../lib/feedback.js';
import { count } from '../lib/format.js';
import { mark } from '../lib/status.js';
import { session } from '../service/session.js';

/** @import { FleetWatch } from '../service/fleet-watch.js' */
/** @import { Hold, Robot } from '../service/types.js' */

/**
 * Keeps the strips above every page up to date: a service that hangs, a store that is down, and a held fleet.
 * @param {FleetWatch} watch
 */
export function showBanners(watch) {
  const element = document.getElementById('banners');
  const subject = new Subject(watch.signal);
  const resume = action(() => resumeFleet(watch, subject.signal));

  function draw() {
    const { value: fleet, problem } = watch.fleet;
    const robots = watch.robots.value ?? [];
    const afterOutage = robots.filter(robot => robot.hold?.kind === 'outage');
    const hold = fleet?.hold ?? afterOutage[0]?.hold;
    subject.note(hold);
    document.body.classList.toggle('doubted', problem !== null);
    patch(
      element,
      hold &&
        h(
          'div',
          { class: 'hold-banner', 'data-key': 'hold' },
          mark('HALTED'),
          h(
            'p',
            { class: 'grow wrap' },
            h(
              'strong',
              {},
              fleet?.hold ? 'The fleet is held' : `${count(afterOutage.length, 'robot')} held by an outage`,
            ),
            h('span', {}, holdOrigin(hold)),
            h('span', {}, exceptions(hold, robots)),
          ),
          session.maySteer() && h('button', { 'data-guard': hold.at, onclick: resume }, 'Resume the fleet'),
        ),
      problem && h('div', { class: 'doubt' }, notice('WARNING', `${problem} What you see may be out of date.`)),
      fleet?.storeUp === false &&
        notice('ERROR', 'The store is down. No mission or action starts until it is back. Holds still stop robots.'),
    );
  }

  watch.subscribe(draw, watch.signal);
  watch.signal.addEventListener('abort', () => {
    patch(element);
    document.body.classList.remove('doubted');
  });
}

/**
 * A fleet hold reaches neither a robot that is offline, nor one whose replica was away.
 * @param {Hold} hold
 * @param {Robot[]} robots
 */
function exceptions(hold, robots) {
  if (hold.kind !== 'fleet') {
    return '';
  }
  const missed = robots.filter(robot => robot.hold?.kind !== 'fleet' && robot.hold?.kind !== 'operator').length;
  const offline = robots.filter(robot => robot.link !== 'ONLINE').length;
  return [
    missed > 0 && `It has not reached ${count(missed, 'robot')}. If that lasts, hold the fleet again. `,
    offline > 0 && `${count(offline, 'offline robot')} may still move.`,
  ];
}
