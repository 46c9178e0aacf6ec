// @ts-check
import { svg } from '../lib/dom.js';
import { mark } from '../lib/status.js';
import { robotState } from './robots.js';

/** @import { Placed } from './floors.js' */

/**
 * @param {Placed} place
 * @param {string} transform
 * @param {number} rank 0 if it is dimmed, and 2 if it is selected
 */
export function robotFigure({ robot, heading }, transform, rank) {
  const state = robotState(robot);
  const label = `${robot.id}, ${state.text}`;
  return svg(
    'g',
    {
      class: `plan-robot ${['dimmed', '', 'selected'][rank]}`,
      role: 'img',
      transform,
      'aria-label': label,
      'data-key': robot.id,
      'data-robot': robot.id,
      'data-mark': state.mark,
    },
    svg('title', {}, label),
    heading !== undefined &&
      svg('path', { class: 'heading', d: 'M7-6 16 0 7 6z', transform: `rotate(${(-heading * 180) / Math.PI})` }),
    svg('circle', { r: 9 }),
    // The mark of what runs is an arrow, which would be taken for a heading.
    state.mark === 'RUNNING' || state.mark === 'SUCCESS'
      ? svg('circle', { class: 'core', r: 6.5 })
      : svg('g', { transform: 'translate(-7 -7) scale(0.875)' }, [...mark(state.mark).children]),
  );
}

/**
 * Robots that cover each other, as their number in a ring that has each state's color by its share.
 * @param {Placed[]} places A click selects the first.
 * @param {string} transform
 * @param {number} rank 0 if they are dimmed
 */
export function groupFigure(places, transform, rank) {
  const states = [...Map.groupBy(places, ({ robot }) => robotState(robot).text)];
  const shares = states.map(([text, { length }]) => `${length} ${text.toLowerCase()}`);
  const label = `${places.length} robots: ${shares.join(', ')}`;
  let start = 0;
  const arcs = states.map(([, members]) => {
    const arc = svg('circle', {
      r: 11,
      pathLength: places.length,
      'stroke-dasharray': `${members.length} ${places.length}`,
      'stroke-dashoffset': -start,
      'data-mark': robotState(members[0].robot).mark,
    });
    start += members.length;
    return arc;
  });
  const { id } = places[0].robot;
  return svg(
    'g',
    {
      class: `plan-group ${rank ? '' : 'dimmed'}`,
      role: 'img',
      transform,
      'aria-label': label,
      'data-key': id,
      'data-robot': id,
    },
    svg('title', {}, label),
    svg('circle', { r: 11 }),
    arcs,
    svg('text', { y: 4 }, places.length),
  );
}
