// @ts-check
import { urgency } from '../fleet/condition.js';
import { h, patch, svg } from '../lib/dom.js';
import { oncePerFrame } from '../lib/timing.js';
import { Viewport } from '../tree/viewport.js';
import { floorFigure, labelSpace } from './plan-figures.js';
import { groupFigure, robotFigure } from './robot-figures.js';

/** @import { Floor, Placed, Spot } from './floors.js' */

const MOST_PIXELS_A_METRE = 400;
const LEAST_METRES = 6;
/** The share of its size that is kept free around the site, for names and for robots that drive a little further. */
const BORDER = 0.08;
const SCALE_BAR_PIXELS = 120;
const MAX_STATIONS = 300;
/** With more robots in sight, they are drawn small, and names would not tell whose they are. */
const CROWD = 40;

/** The picture of a floor and its robots. The floor is drawn in metres, and what stands on it in pixels. */
export class Plan {
  #ground = svg('g', {});
  #things = svg('g', {});
  #scaleBar = h('div', { class: 'scale-bar' });
  #viewport;
  /** @type {Floor} */
  #floor = { nodes: [], courses: [], stations: [] };
  /** @type {Placed[]} */
  #robots = [];
  /** @type {Set<Placed>} */
  #found = new Set();
  /** @type {string | null} */
  #selected = null;
  /** @type {{ left: number, right: number, bottom: number, top: number } | null} */
  #bounds = null;

  /**
   * @param {(robot: string | null) => void} onSelect
   * @param {AbortSignal} signal
   */
  constructor(onSelect, signal) {
    const content = svg('g', {}, this.#ground, this.#things);
    const canvas = svg('svg', { class: 'canvas plan', role: 'group', 'aria-label': 'Plan of the site' }, content);
    canvas.onclick = (/** @type {any} */ { target }) =>
      this.#viewport.wasDragged || onSelect(target.closest('[data-robot]')?.dataset.robot ?? null);
    const onMove = oncePerFrame(() => this.#drawThings());
    this.#viewport = new Viewport(canvas, content, onMove, { mostScale: MOST_PIXELS_A_METRE, farScale: 0 });
    this.element = [canvas, this.#scaleBar];
    const resizes = new ResizeObserver(() => {
      this.#viewport.measure();
      if (!this.#viewport.isUsers) {
        this.fit();
      }
    });
    resizes.observe(canvas);
    signal.addEventListener('abort', () => resizes.disconnect());
  }

  /** @param {Floor} floor */
  setFloor(floor) {
    this.#floor = floor;
    this.#bounds = null;
    this.#viewport.isUsers = false;
  }

  /**
   * Until the user takes over, the view widens when a robot leaves it. It never narrows by itself.
   * @param {Placed[]} robots
   * @param {Set<Placed>} found the others are dimmed
   * @param {string | null} selected
   */
  setRobots(robots, found, selected) {
    [this.#robots, this.#found, this.#selected] = [robots, found, selected];
    const bounds = this.#bounds;
    const hasLeft =
      !bounds || robots.some(({ x, y }) => x < bounds.left || x > bounds.right || y < bounds.bottom || y > bounds.top);
    if (hasLeft && (!bounds || !this.#viewport.isUsers)) {
      this.fit();
    }
    this.#drawThings();
  }

  fit() {
    const spots = [...this.#floor.nodes, ...this.#floor.courses.flat(), ...this.#robots];
    const [[left, right], [bottom, top]] = [span(spots.map(({ x }) => x)), span(spots.map(({ y }) => y))];
    const viewport = this.#viewport;
    this.#bounds = { left, right, bottom, top };
    viewport.measure();
    viewport.isUsers = false;
    viewport.drawing = { width: right - left, height: top - bottom };
    viewport.show(viewport.scaleToFit(viewport.drawing), { x: 0, y: 0, ...viewport.drawing });
    this.#ground.replaceChildren(floorFigure(this.#floor, viewport.drawing, spot => this.#drawn(spot)));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#viewport.zoom(factor);
  }

  /** @param {string | null} id */
  reveal(id) {
    const place = this.#robots.find(({ robot }) => robot.id === id);
    if (place && !this.#isInSight(place)) {
      this.#viewport.show(this.#viewport.scale, { ...this.#drawn(place), width: 0, height: 0 });
    }
  }

  /**
   * A map's y points up, and the screen's down.
   * @param {Spot} spot
   */
  #drawn({ x, y }) {
    return { x: x - (this.#bounds?.left ?? 0), y: (this.#bounds?.top ?? 0) - y };
  }

  /** @param {Spot} spot */
  #isInSight(spot, slack = 0) {
    return this.#viewport.contains({ ...this.#drawn(spot), width: 0, height: 0 }, slack);
  }

  #drawThings() {
    const { scale } = this.#viewport;
    /** @param {Spot} spot */
    const pixels = spot => ({ x: this.#drawn(spot).x * scale, y: this.#drawn(spot).y * scale });
    const at = (/** @type {Spot} */ spot) => `translate(${pixels(spot).x} ${pixels(spot).y})`;
    const rank = (/** @type {Placed} */ place) => (place.robot.id === this.#selected ? 2 : +this.#found.has(place));
    const robots = this.#robots
      .filter(place => this.#isInSight(place, 20))
      .sort((a, b) => rank(b) - rank(a) || urgency(b.robot) - urgency(a.robot));
    const isCrowd = robots.filter(place => rank(place) > 0).length > CROWD;
    const size = (/** @type {Placed} */ place) => (isCrowd && rank(place) < 2 && !urgency(place.robot) ? 0.5 : 1);
    const stations = this.#floor.stations.filter(station => this.#isInSight(station, 20)).slice(0, MAX_STATIONS);
    // Robots that cover each other are named by the one on top.
    const heaps = [
      ...Map.groupBy(robots, place =>
        Object.values(pixels(place))
          .map(n => Math.round(n / 8))
          .join(),
      ).values(),
    ];
    const space = labelSpace(robots.filter(place => size(place) === 1).map(pixels));
    const names = heaps.map(heap => {
      const text = heap[0].robot.id + (heap.length > 1 ? ` +${heap.length - 1}` : '');
      const fits =
        rank(heap[0]) > 0 && size(heap[0]) === 1 && (space.take(pixels(heap[0]), -20, text) || rank(heap[0]) === 2);
      return fits && svg('text', { class: 'name', transform: at(heap[0]), y: -16 }, text);
    });
    const figures = heaps.toReversed().map(heap => {
      const [top] = heap;
      const peers = heap.filter(place => rank(place) === rank(top));
      const transform = `${at(top)} scale(${size(top)})`;
      return peers.length > 1 ? groupFigure(peers, transform, rank(top)) : robotFigure(top, transform, rank(top));
    });
    const signs = stations.map(station =>
      svg(
        'g',
        { class: 'station', transform: at(station) },
        svg('title', {}, station.id),
        svg('rect', { x: -12, y: -12, width: 24, height: 24, rx: 5 }),
        space.take(pixels(station), 23, station.id) && svg('text', { y: 27 }, station.id),
      ),
    );
    this.#things.setAttribute('transform', `scale(${1 / scale})`);
    patch(this.#things, svg('g', {}, signs), svg('g', {}, figures), svg('g', {}, names));
    const tens = 10 ** Math.floor(Math.log10(SCALE_BAR_PIXELS / scale));
    const metres = tens * ([5, 2].find(times => times * tens * scale <= SCALE_BAR_PIXELS) ?? 1);
    this.#scaleBar.style.width = `${metres * scale}px`;
    this.#scaleBar.textContent = `${metres.toLocaleString()} m`;
  }
}

/**
 * The least and the most of some numbers, with room around them.
 * @param {number[]} numbers
 */
function span(numbers) {
  const least = numbers.reduce((a, b) => Math.min(a, b), numbers[0] ?? 0);
  const most = numbers.reduce((a, b) => Math.max(a, b), least);
  const room = Math.max((most - least) * BORDER, (LEAST_METRES - (most - least)) / 2);
  return [least - room, most + room];
}
