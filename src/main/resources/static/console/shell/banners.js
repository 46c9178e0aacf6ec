// @ts-check
import { holdOrigins, resumeFleet, sendFleetHold } from '../fleet/commands.js';
import { h, patch } from '../lib/dom.js';
import { action, notice, repeatable, Subject } from '../lib/feedback.js';
import { count } from '../lib/format.js';
import { mark } from '../lib/status.js';
import { session } from '../service/session.js';

/** @import { FleetWatch } from '../service/fleet-watch.js' */
/** @import { Robot } from '../service/types.js' */

/** The question before a resume has all of them, in full. */
const MAX_ORIGINS = 3;

/**
 * Keeps the strips above every page up to date: a service that hangs, a store that is down, and a hold of the fleet.
 * @param {FleetWatch} watch
 */
export function showBanners(watch) {
  const element = document.getElementById('banners');
  const subject = new Subject(watch.signal);

  function draw() {
    const { value: fleet, problem } = watch.fleet;
    const robots = watch.robots.value ?? [];
    const holds = fleet?.holds ?? [];
    const afterOutage = robots.filter(robot => robot.holds.some(hold => hold.kind === 'outage'));
    const origins = holdOrigins(holds);
    const held = afterOutage.length > 0 ? count(afterOutage.length, 'robot') : 'Schedules or waiting orders';
    const title = fleet?.hold ? 'The fleet is held' : `${held} held by an outage`;
    const resume = action(() => resumeFleet(watch, holds, subject.signal));
    subject.note(holds);
    document.body.classList.toggle('doubted', problem !== null);
    patch(
      element,
      failedHold(watch),
      holds.length > 0 &&
        h(
          'div',
          { class: 'hold-banner', 'data-key': 'hold' },
          mark('HALTED'),
          h(
            'p',
            { class: 'grow wrap' },
            h('strong', {}, title, origins.length > 1 && ` (${origins.length} holds)`),
            h('span', {}, fleet?.hold && exceptions(robots)),
            origins.slice(0, MAX_ORIGINS).map(text => h('span', { class: 'origin', title: text }, text)),
          ),
          session.maySteer() && h('button', { 'data-guard': origins.join(), onclick: resume }, 'Resume the fleet'),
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

/** @param {FleetWatch} watch */
function failedHold(watch) {
  const failed = watch.failedHold;
  if (!failed) {
    return null;
  }
  const dismiss = () => {
    watch.failedHold = null;
    watch.announce();
  };
  const again = repeatable(() => sendFleetHold(watch, failed.reason));
  return h(
    'div',
    { class: 'failed-hold', role: 'alert', 'data-key': 'failed' },
    notice(
      'ERROR',
      h('p', { class: 'grow wrap' }, h('strong', {}, 'The fleet may NOT be held. '), failed.problem),
      h('button', { class: 'danger solid', onclick: again }, 'Try again'),
      h('button', { 'data-guard': 'failed hold', onclick: dismiss }, 'Dismiss'),
    ),
  );
}

/**
 * A fleet hold reaches neither a robot that is offline, nor one whose replica was away.
 * @param {Robot[]} robots
 */
function exceptions(robots) {
  const missed = robots.filter(robot => robot.hold?.kind !== 'fleet' && robot.hold?.kind !== 'operator').length;
  const offline = robots.filter(robot => robot.link !== 'ONLINE').length;
  return [
    missed > 0 && `It has not reached ${count(missed, 'robot')}. If that lasts, hold the fleet again. `,
    offline > 0 && `${count(offline, 'offline robot')} may still move.`,
  ];
}
