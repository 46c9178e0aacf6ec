// @ts-check
import { h, patch } from '../lib/dom.js';
import { chip } from '../lib/status.js';
import { get, pathOf, send } from '../service/api.js';
import { refusal } from './findings.js';
import { stepThrough } from './trial-replay.js';
import { dryRunResult, explorationResult, heading } from './trial-results.js';

/** @typedef {import('./types.js').Body} Body */
/** @typedef {import('./trial-results.js').Handlers} Handlers */

/** The console waits 30 s for any answer. */
const MAX_SECONDS = 25;

/**
 * How to draw a draft's latest result, so that it is still there after it has been stepped through.
 * @type {WeakMap<object, (handlers: Handlers) => unknown>}
 */
const results = new WeakMap();

/**
 * Runs dry runs and explorations, neither of which sends a command, and shows the latest in its `element`.
 * @param {object} draft
 * @param {ReturnType<typeof import('./preview.js').preview>} picture
 * @param {import('./findings.js').OnPick} onPick
 * @param {AbortSignal} signal
 */
export function trials(draft, picture, onPick, signal) {
  const element = h('div', { class: 'trial', 'aria-live': 'polite' });
  const handlers = { onPick, onStepThrough: stepThrough };
  let running = new AbortController();

  function clear() {
    running.abort();
    running = new AbortController();
    results.delete(draft);
    patch(element);
  }

  /**
   * @param {string} title
   * @param {(signal: AbortSignal) => Promise<(handlers: Handlers) => unknown>} task
   */
  async function run(title, task) {
    clear();
    const current = AbortSignal.any([signal, running.signal]);
    patch(element, heading(title, chip('RUNNING', 'Working…'), h('button', { onclick: clear }, 'Stop')));
    try {
      const draw = await task(current);
      current.throwIfAborted();
      results.set(draft, draw);
      patch(element, draw(handlers));
    } catch (error) {
      if (current.aborted) {
        return;
      }
      patch(element, heading(title, null, null), refusal(/** @type {Error} */ (error), onPick));
    }
    // As much of it as fits comes into view, from its top.
    [element, element.firstElementChild].forEach(part => part?.scrollIntoView({ block: 'nearest' }));
  }

  patch(element, results.get(draft)?.(handlers));
  return {
    element,
    clear,
    /** @param {() => { tree: Body, robot?: string, scenario?: Body }} read */
    dryRun: read =>
      run('Dry run', async signal => {
        const { tree, robot, scenario = {} } = read();
        const telemetry = robot ? (await get(pathOf('robots', robot), { signal })).telemetry : {};
        const body = withTelemetry(joined(tree, scenario), telemetry);
        const result = await send('POST', 'simulations', { body, signal });
        picture.select((result.error ?? result.failure)?.nodeId);
        return handlers => dryRunResult(result, body, handlers);
      }),
    /** @param {() => { tree: Body, rules: Body }} read */
    explore: read =>
      run('Exploration', async signal => {
        const { tree, rules } = read();
        if (rules.maxSeconds > MAX_SECONDS) {
          throw new Error(`Here maxSeconds can be at most ${MAX_SECONDS}. Use 'sortie explore' for a longer search.`);
        }
        const result = await send('POST', 'explorations', { body: joined(tree, rules), signal });
        return handlers => explorationResult(result, handlers);
      }),
  };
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
