// @ts-check
import { h, patch } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { iconButton } from '../lib/icons.js';
import { empty, panel } from '../lib/panel.js';
import { chip, mark } from '../lib/status.js';
import { joined, missionLink, robotLink } from '../mission/links.js';
import { get, pathOf } from '../service/api.js';
import { readRobots } from '../service/robots.js';
import { remember } from '../shell/route.js';
import { zoomButtons } from '../tree/controls.js';
import { floorOf, NO_LAYOUT, placeOf } from './floors.js';
import { frame } from './frame.js';
import { Plan } from './plan.js';
import { robotState } from './robots.js';

/** @import { Robot } from '../service/types.js' */
/** @import { Placed } from './floors.js' */

const SHOWN_ROWS = 50;
/** No layout can have this name. */
const NONE = '-';

/** @param {import('../shell/pages.js').Visit} visit */
export function showPlan(visit) {
  const { root, query, signal } = visit;
  const [choices, chosen, list] = [h('div', { class: 'row grow' }), h('div', {}), h('div', {})];
  const plan = new Plan(select, signal);
  /** @type {Record<'layout' | 'map' | 'robot', string | null>} */
  const wanted = { layout: query.get('layout'), map: query.get('map'), robot: query.get('robot') };
  /** @type {Robot[]} */
  let robots = [];
  /** @type {{ name: string, storedAt: string }[]} */
  let layouts = [];
  let loaded = { name: NONE, storedAt: '', layout: NO_LAYOUT };
  let drawnFloor = '';
  const view = frame(visit, { title: 'Plan', finds: 'a robot', read, draw });

  async function read() {
    [robots, { items: layouts }] = await Promise.all([readRobots(signal), get('layouts', { signal })]);
    const entry = wanted.layout === NONE ? null : (layouts.find(({ name }) => name === wanted.layout) ?? layouts[0]);
    if (!entry) {
      loaded = { name: NONE, storedAt: '', layout: NO_LAYOUT };
    } else if (entry.name !== loaded.name || entry.storedAt !== loaded.storedAt) {
      loaded = { ...entry, layout: await get(`${pathOf('layouts', entry.name)}/plan`, { signal }) };
    }
  }

  /** @param {Partial<typeof wanted>} change */
  function choose(change) {
    remember(Object.assign(wanted, change));
    view.redraw();
    view.refresh();
  }

  /** @param {string | null} robot */
  function select(robot) {
    choose({ robot });
    plan.reveal(robot);
  }

  /** @param {(text: string) => boolean} isWanted */
  function draw(isWanted) {
    const placed = robots.flatMap(robot => placeOf(robot) ?? []);
    const maps = [...new Set((loaded.name === NONE ? placed : loaded.layout.nodes).map(({ map }) => map))].sort();
    const map = maps.find(name => name === wanted.map) ?? maps[0] ?? '';
    const here = placed.filter(place => place.map === map);
    const found = here.filter(({ robot }) => isWanted(robot.id));
    const floor = JSON.stringify([loaded.name, loaded.storedAt, map]);
    if (floor !== drawnFloor) {
      drawnFloor = floor;
      plan.setFloor(floorOf(loaded.layout, map));
    }
    plan.setRobots(here, new Set(found), wanted.robot);
    const layoutNames = [...layouts.map(({ name }) => [name, name]), [NONE, 'No layout']];
    const mapNames = maps.map(name => [name, name || 'Unnamed map']);
    patch(
      choices,
      layouts.length > 0 && chooser('Layout', layoutNames, loaded.name, layout => choose({ layout, map: null })),
      maps.length > 1 && chooser('Map', mapNames, map, name => choose({ map: name })),
    );
    patch(chosen, details(here.find(({ robot }) => robot.id === wanted.robot)));
    patch(
      list,
      h('ul', { class: 'plan-robots' }, found.slice(0, SHOWN_ROWS).map(row)),
      found.length === 0 && empty(here.length ? 'No robot here has this in its name.' : 'No robot is on this map.'),
      found.length > SHOWN_ROWS && empty(`${found.length - SHOWN_ROWS} more are on the plan. Find one by its name.`),
      placed.length > here.length &&
        empty(`On another map, or naming none: ${count(placed.length - here.length, 'robot')}.`),
      robots.length > placed.length && empty(`Without a pose: ${count(robots.length - placed.length, 'robot')}.`),
    );
  }

  /** @param {Placed} place */
  function row({ robot }) {
    const state = robotState(robot);
    return h(
      'li',
      { 'data-key': robot.id },
      h(
        'button',
        { class: 'quiet', 'aria-pressed': `${robot.id === wanted.robot}`, onclick: () => select(robot.id) },
        mark(state.mark),
        h('span', { class: 'clip grow' }, robot.id),
        h('span', { class: 'muted small' }, state.text),
      ),
    );
  }

  const tools = h(
    'div',
    { class: 'tree-tools' },
    choices,
    zoomButtons(factor => plan.zoom(factor)),
    iconButton('fit', 'Show the whole site', () => plan.fit()),
  );
  const side = h('aside', {}, panel('Robot', chosen), panel('Robots', list));
  const picture = h('section', { class: 'tree' }, tools, plan.element);
  root.append(h('div', { class: 'stage' }, h('div', { class: 'workspace' }, picture, side)));
}

/**
 * @param {string} label
 * @param {string[][]} options each with its value and its text
 * @param {string} current
 * @param {(value: string) => void} onChoose
 */
function chooser(label, options, current, onChoose) {
  return h(
    'select',
    { 'aria-label': label, 'data-key': label, onchange: (/** @type {any} */ event) => onChoose(event.target.value) },
    options.map(([value, text]) => h('option', { value, 'data-key': value, selected: value === current }, text)),
  );
}

/** @param {Placed | undefined} place */
function details(place) {
  if (!place) {
    return empty('Select a robot to see where it is.');
  }
  const { robot, x, y } = place;
  const { battery } = robot.telemetry;
  const state = robotState(robot);
  return [
    h(
      'div',
      { class: 'row spread' },
      h('strong', { class: 'wrap' }, robotLink(robot.id)),
      chip(state.mark, state.text),
    ),
    h(
      'p',
      { class: 'muted' },
      joined([
        `${robot.link === 'ONLINE' ? 'At' : 'Last seen at'} ${x.toFixed(1)}, ${y.toFixed(1)} m`,
        Number.isFinite(battery) && `battery ${Math.round(battery)}%`,
        robot.mission && missionLink(robot.mission, 'its mission'),
      ]),
    ),
  ];
}
