// @ts-check
import { svg } from '../lib/dom.js';

/** @import { Floor, Spot } from './floors.js' */

const CELL_PIXELS = 8;
const LETTER_PIXELS = 8;
const ARROWS_ACROSS = 150;

/**
 * A floor's edges and nodes. Each kind is one path, so that a layout of any size stays quick to move.
 * @param {Floor} floor
 * @param {{ width: number, height: number }} size
 * @param {(spot: Spot) => Spot} drawn
 */
export function floorFigure({ nodes, courses }, { width, height }, drawn) {
  const lines = courses.map(course => course.map(drawn));
  const arrowSize = Math.min(0.3, Math.max(width, height) / ARROWS_ACROSS);
  return svg(
    'g',
    {},
    svg('path', { class: 'lanes-drawn', d: lines.map(line => `M${line.map(point).join('L')}`).join('') }),
    svg('path', { class: 'arrows', d: lines.map(line => arrow(line, arrowSize)).join('') }),
    svg('path', { class: 'waypoints', d: nodes.map(node => `M${point(drawn(node))}h0`).join('') }),
  );
}

/** @param {Spot} spot */
const point = ({ x, y }) => `${x.toFixed(3)} ${y.toFixed(3)}`;

/**
 * It stands past the middle, so that the two arrows of a lane that goes both ways do not cover each other.
 * @param {Spot[]} line
 * @param {number} size
 */
function arrow(line, size) {
  const place = (line.length - 1) * 0.65;
  const [from, to] = [line[Math.floor(place)], line[Math.floor(place) + 1]];
  const tip = { x: from.x + (to.x - from.x) * (place % 1), y: from.y + (to.y - from.y) * (place % 1) };
  const heading = Math.atan2(to.y - from.y, to.x - from.x);
  const barb = (/** @type {number} */ turn) =>
    point({ x: tip.x - 1.6 * size * Math.cos(heading + turn), y: tip.y - 1.6 * size * Math.sin(heading + turn) });
  return `M${barb(0.6)}L${point(tip)}L${barb(-0.6)}`;
}

/**
 * Hands out room for names, so that none covers another or a robot. All is in pixels.
 * @param {Spot[]} robots
 */
export function labelSpace(robots) {
  const taken = new Set(robots.flatMap(({ x, y }) => cells(x, y, 6, 6)));
  return {
    /**
     * @param {Spot} spot
     * @param {number} below how far the middle of the text is below the spot
     * @param {string} text
     */
    take({ x, y }, below, text) {
      const wanted = cells(x, y + below, (text.length * LETTER_PIXELS) / 2, 5);
      const isFree = !wanted.some(cell => taken.has(cell));
      if (isFree) {
        wanted.forEach(cell => taken.add(cell));
      }
      return isFree;
    },
  };
}

/**
 * The cells of a grid that a box touches.
 * @param {number} x
 * @param {number} y
 * @param {number} halfWidth
 * @param {number} halfHeight
 */
function cells(x, y, halfWidth, halfHeight) {
  const range = (/** @type {number} */ middle, /** @type {number} */ half) => {
    const [first, last] = [middle - half, middle + half].map(edge => Math.floor(edge / CELL_PIXELS));
    return Array.from({ length: last - first + 1 }, (unused, step) => first + step);
  };
  return range(x, halfWidth).flatMap(column => range(y, halfHeight).map(row => `${column} ${row}`));
}
