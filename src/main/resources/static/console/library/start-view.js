// @ts-check
import { h, patch } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { empty } from '../lib/panel.js';
import { session } from '../service/session.js';
import { queryString, setTitle } from '../shell/route.js';
import { checker, TYPING_MILLIS, validate } from '../submit/checks.js';
import { discardDraft, draft } from '../submit/drafts.js';
import { diagnosticList, refusal } from '../submit/findings.js';
import {
  chosenRobot,
  MISSION_OPTIONS,
  missionFields,
  readBlackboard,
  readMissionOptions,
} from '../submit/mission-fields.js';
import { preview } from '../submit/preview.js';
import { startButton } from '../submit/start-button.js';
import { trials } from '../submit/trials.js';
import { entryAddress, entryHeader, followList, readEntry, readVersions } from './entries.js';
import { inputField, readInputs } from './input-fields.js';

/** @typedef {import('../submit/types.js').MainTree} MainTree */
/** @typedef {{ treeName: string, treeVersion: number, mainTree?: string }} Choice */

/**
 * Starts a library tree from a form of its declared inputs. The version that is shown is the one that starts.
 * @param {import('../shell/pages.js').Visit} visit
 */
export async function showStartForm(visit) {
  const { root, id, query, signal } = visit;
  const name = decodeURIComponent(id);
  setTitle(name);
  const versions = await readVersions(name, signal);
  const wanted = query.get('version') ?? String(versions[0].version);
  const version = versions.find(other => String(other.version) === wanted) ?? (await readEntry(name, wanted, signal));
  const choice = { treeName: name, treeVersion: version.version, mainTree: query.get('mainTree') ?? undefined };
  const validation = await validate(choice, signal);
  const { mainTrees, diagnostics } = validation;
  const picture = preview(() => {}, signal);
  const age = h('div', { role: 'status' });

  /** @param {import('../submit/types.js').Version[]} all */
  function showAge([{ version: latest }]) {
    // The address names the version, because a link to the present address would do nothing.
    const href = `${entryAddress(name)}${queryString({ version: latest })}`;
    const link = h('a', { href }, `Version ${latest} is the latest.`);
    patch(age, latest !== version.version && notice('WARNING', h('span', {}, 'This is an older version. ', link)));
  }

  showAge(versions);
  followList(versions, () => readVersions(name, signal), showAge, signal);

  root.classList.add('start');
  root.append(entryHeader(name, version, 'Start'), age);
  if (mainTrees.length === 1) {
    const form = startForm(choice, mainTrees[0], picture, visit);
    root.append(h('div', { class: 'start-body' }, form, picture.element));
    picture.show(validation);
  } else if (mainTrees.length > 1) {
    root.append(mainTreeChoice(choice, mainTrees));
  } else {
    const isPalette = diagnostics.every(({ code }) => code === 'no-tree');
    const reasons = isPalette
      ? ['This is a palette. It declares nodes for other trees, and has nothing to start.']
      : diagnostics.map(({ message }) => message);
    root.append(...reasons.map(empty));
  }
}

/**
 * @param {Choice} choice
 * @param {MainTree[]} trees
 */
function mainTreeChoice({ treeName, treeVersion }, trees) {
  /** @param {MainTree} tree */
  const address = tree => `${entryAddress(treeName)}${queryString({ version: treeVersion, mainTree: tree.id })}`;
  return h(
    'section',
    { class: 'library' },
    h('h2', {}, 'Which of its trees?'),
    h(
      'ul',
      { class: 'card flush entries' },
      trees.map(tree =>
        h(
          'li',
          {},
          h('a', { class: 'entry-name wrap', href: address(tree) }, tree.id),
          h('span', { class: 'muted clip' }, tree.description),
        ),
      ),
    ),
  );
}

/**
 * @param {Choice} choice
 * @param {MainTree} mainTree
 * @param {ReturnType<typeof preview>} picture
 * @param {import('../shell/pages.js').Visit} visit
 */
function startForm(choice, { id, description, inputs }, picture, visit) {
  const { signal } = visit;
  const draftName = `start ${choice.treeName}/${id}`;
  const options = draft(draftName, { ...MISSION_OPTIONS, inputs: /** @type {Record<string, string>} */ ({}) });
  const tree = () => ({
    ...choice,
    blackboard: { ...readBlackboard(options), ...readInputs(inputs, options.inputs) },
  });
  const findings = h('div', { class: 'start-findings' });
  const fields = missionFields(options, onChange, visit);
  const dryRun = () => ({ tree: tree(), robot: chosenRobot(options) });
  const trial = trials(options, { dryRun, picture, onPick: picture.selectNodeOf }, signal);
  const start = startButton(options, { request, onRefused, onStarted: () => discardDraft(draftName) }, signal);
  /** @param {AbortSignal} current */
  const check = current => validate({ ...tree(), robot: chosenRobot(options) }, current);
  const checkAfter = checker({ check, onChecked, onRefused }, signal);

  function request() {
    const { blackboard } = tree();
    const missing = inputs.filter(({ name, required }) => required && !Object.hasOwn(blackboard, name));
    if (missing.length > 0) {
      throw new Error(`Fill in ${missing.map(({ name }) => name).join(', ')}.`);
    }
    return { ...tree(), ...readMissionOptions(options) };
  }

  function onChange() {
    options.isEdited = true;
    fields.askForRobot();
    trial.clear();
    checkAfter(TYPING_MILLIS);
  }

  /** @param {import('../submit/types.js').Validation} validation */
  function onChecked({ diagnostics }) {
    patch(findings, diagnosticList(diagnostics, picture.selectNodeOf));
    picture.show({ diagnostics });
  }

  /** @param {Error} error */
  function onRefused(error) {
    if (fields.askForRobot(error)) {
      return;
    }
    patch(findings, refusal(error, picture.selectNodeOf));
    if (document.activeElement === start.button) {
      findings.scrollIntoView({ block: 'nearest' });
    }
  }

  /** @param {HTMLElement[]} parts */
  const columns = parts => h('div', { class: 'field-columns' }, parts);
  checkAfter(0);
  return h(
    'section',
    { class: 'start-form', 'aria-label': 'Start a mission' },
    description && h('p', { class: 'wrap' }, description),
    inputs.length > 0 && [h('h2', {}, 'Inputs'), columns(inputs.map(one => inputField(one, options.inputs, onChange)))],
    h('h2', {}, 'Mission'),
    columns([fields.robot, fields.priority, fields.pool, fields.name, fields.labels]),
    h('details', { open: options.blackboard !== '' }, h('summary', {}, 'Other entries'), fields.blackboard),
    h(
      'div',
      { class: 'row end wrapping' },
      !session.maySteer() && h('span', { class: 'muted grow' }, 'Only an operator can start it.'),
      trial.buttons,
      start.button,
    ),
    start.notices,
    findings,
    trial.element,
  );
}
