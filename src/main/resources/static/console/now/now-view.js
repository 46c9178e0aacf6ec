// @ts-check
import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { count } from '../lib/format.js';
import { mark } from '../lib/status.js';
import { throttled } from '../lib/timing.js';
import { get } from '../service/api.js';
import { setTitle } from '../shell/route.js';
import { dismiss, needs } from './needs.js';
import { needRows } from './rows.js';
import { welcome } from './welcome.js';

/** @import { Question, Robot } from '../service/types.js' */

const AT_FIRST = 6;
const MORE = 30;
/** With this many, some are likely to be out of sight. */
const MANY_SECTIONS = 3;
const REST_MILLIS = 200;

/** @param {import('../shell/pages.js').Visit} visit */
export function showNow({ root, query, signal, watch }) {
  // Release 0.1.0 had the list of missions here.
  if (['state', 'robot', 'cursor'].some(name => query.has(name))) {
    return location.replace(`#/missions?${query}`);
  }
  const rows = needRows(watch, signal);
  /** @type {Map<string, number>} */
  const limits = new Map();
  /** @param {string} title */
  const limitOf = title => limits.get(title) ?? AT_FIRST;
  /** @type {Map<string, Question[]>} */
  let asked = new Map();
  /** @type {boolean | undefined} */
  let hasMissions;

  /**
   * A reading that fails keeps the questions that are shown, and an answer that is being typed.
   * @param {string} id
   * @returns {Promise<Question[]>}
   */
  const questionsOf = id =>
    get(`missions/${id}`, { signal }).then(
      mission => mission.questions,
      () => asked.get(id) ?? [],
    );

  /** A list of missions holds no questions, so each mission that is shown is asked for its own. */
  const loadDetails = throttled(
    async () => {
      const shown = needs(watch).questions.slice(0, limitOf('Questions'));
      const open = await Promise.all(shown.map(({ id }) => questionsOf(id)));
      asked = new Map(shown.map(({ id }, place) => [id, open[place]]));
      draw();
      hasMissions ||= (await get('missions?limit=1', { signal })).items.length > 0;
      draw();
    },
    REST_MILLIS,
    signal,
  );

  /**
   * @template T
   * @param {string} title
   * @param {string} state
   * @param {T[]} items
   * @param {(item: T) => unknown} row
   * @param {unknown} [tool]
   */
  function section(title, state, items, row, tool) {
    const hidden = items.length - limitOf(title);
    const showMore = () => {
      limits.set(title, limitOf(title) + MORE);
      update();
    };
    return (
      items.length > 0 &&
      h(
        'section',
        { class: 'card flush needs', 'aria-label': title, 'data-key': title, 'data-count': items.length },
        h(
          'header',
          { class: 'row' },
          mark(state),
          h('h2', {}, title),
          h('span', { class: 'muted grow' }, items.length),
          tool,
        ),
        h('ul', {}, items.slice(0, limitOf(title)).map(row)),
        hidden > 0 && h('button', { class: 'quiet more', onclick: showMore }, `Show more (${hidden})`),
      )
    );
  }

  function draw() {
    if (watch.readings.some(({ value, problem }) => !value && !problem)) {
      return;
    }
    const { questions, decisions, robots, grants, failures, tally } = needs(watch);
    const problem = watch.readings.find(reading => reading.problem)?.problem;
    const fleet = watch.robots.value ?? [];
    // A new question pushes none out of sight that someone may be answering.
    limits.set('Questions', Math.max(limitOf('Questions'), questions.findLastIndex(({ id }) => asked.has(id)) + 1));
    const dismissAll = () =>
      dismiss(
        watch,
        failures.map(({ id }) => id),
      );
    const sections = [
      section('Questions', 'WARNING', questions, mission => {
        const open = asked.get(mission.id);
        return open?.length ? open.map(question => rows.question(mission, question)) : rows.waiting(mission);
      }),
      section('Missions to decide on', 'PAUSED', decisions, rows.decision),
      section('Robots', 'WARNING', robots, rows.robot),
      section('Stuck resources', 'WARNING', grants, rows.grant),
      section(
        'Recent failures',
        'FAILED',
        failures,
        rows.failure,
        failures.length > 1 &&
          h('button', { class: 'quiet', 'data-guard': failures[0].id, onclick: dismissAll }, 'Dismiss all'),
      ),
    ].filter(element => element !== false);
    patch(
      root,
      h(
        'div',
        { class: 'heading' },
        h('h1', { class: 'grow' }, 'What needs me now?'),
        watch.robots.value && summary(fleet),
      ),
      problem && !watch.fleet.problem && notice('WARNING', `This page may be incomplete. ${problem}`),
      sections.length >= MANY_SECTIONS && overview(sections),
      sections,
      hasMissions === false && welcome(fleet),
      hasMissions && !tally && !problem && allClear(),
    );
  }

  function update() {
    draw();
    loadDetails();
  }

  setTitle('Now');
  root.classList.add('fleet', 'now');
  watch.subscribe(update, signal);
  return watch.keepFresh(signal);
}

/**
 * Each section's count, which leads to it. A page of questions must not hide a robot that may be moving.
 * @param {HTMLElement[]} sections
 */
function overview(sections) {
  const links = sections.map(({ dataset: { key, count: total } }) => {
    const onclick = () => document.querySelector(`.needs[data-key="${key}"]`)?.scrollIntoView();
    return h('button', { 'data-key': key, onclick }, key, ' ', h('strong', {}, total));
  });
  return h('nav', { class: 'row wrapping overview', 'aria-label': 'Sections' }, links);
}

/** @param {Robot[]} robots */
function summary(robots) {
  const busy = robots.filter(robot => robot.mission).length;
  return h('a', { href: '#/robots' }, `${count(robots.length, 'robot')}, ${busy} with a mission`);
}

function allClear() {
  return h(
    'div',
    { class: 'card welcome', 'data-key': 'clear' },
    mark('SUCCESS'),
    h('h2', {}, 'Nothing needs you'),
    h('p', { class: 'muted' }, 'Questions, robots in trouble, stuck resources and failures show here as they come.'),
  );
}
