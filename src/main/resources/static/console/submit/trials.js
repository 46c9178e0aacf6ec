// @ts-check
import { h, patch } from '../lib/dom.js';
import { chip } from '../lib/status.js';
import { latestOnly } from '../lib/timing.js';
import { get, send } from '../service/api.js';
import { robotPath } from '../service/robots.js';
import { refusal } from './findings.js';
import { stepThrough } from './trial-replay.js';
import { dryRunResult, explorationResult, heading } from './trial-results.js';

/** @typedef {import('./types.js').Body} Body */
/** @typedef {import('./trial-results.js').Handlers} Handlers */
/** @typedef {(request: any, signal: AbortSignal) => Promise<(handlers: Handlers) => unknown>} Task */

/** The console waits 30 s for any answer. */
const MAX_SECONDS = 25;
const DRY_RUN = 'Dry run';

/**
 * How to draw a draft's latest result, and what was asked, so that it is still there after it has been stepped through.
 * @type {WeakMap<object, { asked: string, draw: (handlers: Handlers) => unknown }>}
 */
const results = new WeakMap();

/**
 * Runs dry runs and explorations, neither of which sends a command, and shows the latest in its `element`.
 *
 * A result can be too large for the browser's storage. So the draft only notes which kind was shown, and after a reload
 * that is run again.
 * @param {{ shownTrial: string }} draft
 * @param {object} form
 * @param {() => { tree: Body, robot?: string, scenario?: Body }} form.dryRun reads what to try
 * @param {() => { tree: Body, rules: Body }} [form.exploration]
 * @param {ReturnType<typeof import('./preview.js').preview>} form.picture
 * @param {import('./findings.js').OnPick} form.onPick
 * @param {AbortSignal} signal
 */
export function trials(draft, { dryRun, exploration, picture, onPick }, signal) {
  const element = h('div', { class: 'trial', 'aria-live': 'polite' });
  const handlers = { onPick, onStepThrough: stepThrough };
  const nextSignal = latestOnly(signal);

  function clear() {
    nextSignal();
    results.delete(draft);
    draft.shownTrial = '';
    patch(element);
  }

  /** @type {Task} */
  async function simulate({ tree, robot, scenario = {} }, signal) {
    const telemetry = robot ? (await get(robotPath(robot), { signal })).telemetry : {};
    const body = withTelemetry(joined(tree, scenario), telemetry);
    const result = await send('POST', 'simulations', { body, signal });
    picture.select((result.error ?? result.failure)?.nodeId);
    return handlers => dryRunResult(result, body, handlers);
  }

  /** @param {string} title */
  async function show(title) {
    const [read, task] = title === DRY_RUN ? [dryRun, simulate] : [exploration, explore];
    const current = nextSignal();
    draft.shownTrial = title;
    try {
      const request = read?.();
      const asked = JSON.stringify(request);
      let result = results.get(draft);
      // The start form's draft is shared by all versions of its tree.
      if (result?.asked !== asked) {
        patch(element, heading(title, chip('RUNNING', 'Working…'), h('button', { onclick: clear }, 'Stop')));
        result = { asked, draw: await task(request, current) };
        current.throwIfAborted();
        results.set(draft, result);
      }
      patch(element, result.draw(handlers));
    } catch (error) {
      if (!current.aborted) {
        patch(element, heading(title, null, null), refusal(/** @type {Error} */ (error), onPick));
      }
    }
    return !current.aborted;
  }

  /** @param {string} title */
  async function run(title) {
    clear();
    if (await show(title)) {
      // As much of it as fits comes into view, from its top.
      [element, element.firstElementChild].forEach(part => part?.scrollIntoView({ block: 'nearest' }));
    }
  }

  /** @type {(label: string, hint: string, title: string) => HTMLButtonElement} */
  const button = (label, hint, title) => h('button', { title: hint, onclick: () => run(title) }, label);

  if (draft.shownTrial) {
    show(draft.shownTrial);
  }
  const buttons = [button('Dry run', 'Run it once on a virtual clock', DRY_RUN)];
  if (exploration) {
    buttons.push(button('Explore', 'Try every way that it can go', 'Exploration'));
  }
  return { element, clear, buttons };
}

/** @type {Task} */
async function explore({ tree, rules }, signal) {
  if (rules.maxSeconds > MAX_SECONDS) {
    throw new Error(`Here maxSeconds can be at most ${MAX_SECONDS}. Use 'sortie explore' for a longer search.`);
  }
  const result = await send('POST', 'explorations', { body: joined(tree, rules), signal });
  return handlers => explorationResult(result, handlers);
}

/**
 * The tree that is tried is always the one on the screen, also if a pasted scenario brings its own.
 * @param {Body} tree with its blackboard
 * @param {Body} fields
 * @returns {Body}
 */
function joined(tree, fields) {
  const noTree = { tree: undefined, files: undefined, treeName: undefined, treeVersion: undefined };
  return { ...fields, ...noTree, ...tree, blackboard: { ...tree.blackboard, ...fields.blackboard } };
}

/**
 * The run begins with the robot's present values, and the scenario's own come on top of them.
 * @param {Body} scenario
 * @param {Record<string, unknown>} telemetry
 * @returns {Body}
 */
function withTelemetry(scenario, telemetry) {
  const present = Object.entries(telemetry)
    .filter(([key]) => !Object.hasOwn(scenario.conditions ?? {}, key))
    .map(([key, value]) => ({ atMs: 0, key, value }));
  const own = scenario.telemetry ?? [];
  // The service says what is wrong with anything but a list.
  return { ...scenario, telemetry: Array.isArray(own) ? [...present, ...own] : own };
}
