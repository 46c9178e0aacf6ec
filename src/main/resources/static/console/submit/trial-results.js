// @ts-check
// What a dry run or an exploration has found.
import { h } from '../lib/dom.js';
import { count, duration, pairs, shorten } from '../lib/format.js';
import { chip } from '../lib/status.js';
import { diagnosticList } from './findings.js';

/** @typedef {import('./types.js').Body} Body */
/** @typedef {import('./types.js').NodePlace} NodePlace */
/** @typedef {import('./trial-replay.js').Trial} Trial */
/** @typedef {{ onPick: import('./findings.js').OnPick, onStepThrough: (trial: Trial) => void }} Handlers */

const MAX_COMMANDS = 200;
const DEFAULT_PERIOD_MS = 10;

/** The warnings of a simulation for which a mission is refused. */
const REFUSALS = ['missing-input', 'action-on-halt'];

/**
 * @param {import('./types.js').Simulation} result
 * @param {Body} scenario
 * @param {Handlers} handlers
 */
export function dryRunResult(result, scenario, { onPick, onStepThrough }) {
  const { ticks, starts, commands, blackboard, error, failure, diagnostics, unscripted } = result;
  const problem = error ?? failure;
  const { status, label } = diagnostics.some(({ code }) => REFUSALS.includes(code))
    ? { status: 'WARNING', label: 'A mission would be refused' }
    : { status: result.status, label: result.status === 'RUNNING' ? 'Still running' : undefined };
  const took = duration((ticks - 1) * (scenario.tickPeriodMs ?? DEFAULT_PERIOD_MS));
  const summary = `${count(starts, 'action')} in ${count(ticks, 'tick')}, ${took} of virtual time`;
  // One sentence names the unscripted leaves, in place of a warning for each.
  const warnings = diagnostics.filter(
    ({ code, file, line }) => code !== 'stand-in' || !unscripted.some(leaf => leaf.file === file && leaf.line === line),
  );
  const trial = { title: 'Dry run', status, label, note: problem?.message, scenario };
  return [
    heading('Dry run', chip(status, label), stepButton(trial, onStepThrough)),
    h('p', { class: 'muted' }, summary),
    problem && h('p', { class: 'refusal wrap' }, problem.message),
    unscripted.length > 0 &&
      h('p', { class: 'muted wrap' }, `Not scripted, so they succeed at once with no outputs: ${names(unscripted)}.`),
    diagnosticList(warnings, onPick),
    commandList(commands),
    Object.keys(blackboard).length > 0 &&
      h('p', { class: 'wrap' }, 'Blackboard at the end: ', h('code', { class: 'muted' }, pairs(blackboard))),
  ];
}

const VERDICTS = {
  holds: { status: 'SUCCESS', label: 'Holds' },
  broken: { status: 'FAILURE', label: 'Broken' },
  unknown: { status: 'WARNING', label: 'Unknown' },
};

/**
 * @param {import('./types.js').Exploration} result
 * @param {Handlers} handlers
 */
export function explorationResult(result, { onPick, onStepThrough }) {
  const { verdict, states, scenario, commands, neverRuns = [], neverEnds, diagnostics } = result;
  // Its number is counted from 0, and would be one less than the replay's.
  const message = result.message.replace(/ at tick \d+/, ' in the last tick');
  const { status, label } = VERDICTS[verdict];
  const counterexample = scenario && { title: 'Counterexample', status, label, note: message, scenario };
  const deadEnd = neverEnds && {
    title: 'Dead end',
    status: 'WARNING',
    label: 'Never ends',
    note: `The mission can get stuck with ${names(neverEnds.running)} running, and cannot then end by itself.`,
    scenario: neverEnds.scenario,
  };
  const trial = counterexample ?? deadEnd;
  return [
    heading('Exploration', chip(status, label), trial && stepButton(trial, onStepThrough)),
    h('p', { class: 'wrap' }, message, ' ', h('span', { class: 'muted nowrap' }, `${count(states, 'state')} found.`)),
    deadEnd && h('p', { class: 'wrap' }, chip(deadEnd.status, deadEnd.label), ' ', deadEnd.note),
    neverRuns.length > 0 && h('p', { class: 'wrap' }, chip('WARNING', 'Never runs'), ' ', names(neverRuns)),
    diagnosticList(diagnostics, onPick),
    commandList(commands),
  ];
}

/**
 * @param {string} title
 * @param {unknown} state
 * @param {unknown} button
 */
export function heading(title, state, button) {
  return h('div', { class: 'row' }, h('strong', {}, title), h('span', { class: 'grow' }, state), button);
}

/**
 * @param {Trial} trial
 * @param {Handlers['onStepThrough']} onStepThrough
 */
function stepButton(trial, onStepThrough) {
  return h('button', { 'data-key': 'step', onclick: () => onStepThrough(trial) }, 'Step through');
}

/** @param {NodePlace[]} nodes */
function names(nodes) {
  // A node's path ends in its id, which tells a reader nothing.
  return shorten([...new Set(nodes.map(({ node }) => node.replace(/::\d+/g, '')))].join(', '), 300);
}

/** @param {import('./types.js').Command[]} [commands] */
function commandList(commands = []) {
  return [
    h(
      'ol',
      { class: 'commands' },
      commands
        .slice(0, MAX_COMMANDS)
        .map(({ tick, start, halt, inputs }) =>
          h(
            'li',
            {},
            // The answer counts ticks from 0, and the replay from 1.
            h('span', { class: 'muted nowrap' }, `tick ${tick + 1}`),
            h('span', { class: 'wrap' }, start ?? `Halt ${halt}`, ' ', h('code', { class: 'muted' }, pairs(inputs))),
          ),
        ),
    ),
    commands.length > MAX_COMMANDS &&
      h('p', { class: 'muted' }, `${count(commands.length - MAX_COMMANDS, 'more command')}.`),
  ];
}
