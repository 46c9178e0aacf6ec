// @ts-check
import { h, patch } from '../lib/dom.js';
import { empty } from '../lib/panel.js';
import { readEntry } from '../library/entries.js';
import { saveForm } from '../library/save-form.js';
import { remember, setTitle } from '../shell/route.js';
import { checker, TYPING_MILLIS, validate } from './checks.js';
import { draft } from './drafts.js';
import { editor } from './editor.js';
import { useExampleOptions } from './example-options.js';
import { readObject } from './fields.js';
import { diagnosticList, refusal, verdict } from './findings.js';
import { LAUNCH_OPTIONS, launchForm } from './launch-form.js';
import { chosenRobot, readBlackboard, readMissionOptions } from './mission-fields.js';
import { preview } from './preview.js';
import { Project } from './project.js';
import { mayReplace, sources } from './sources.js';
import { startButton } from './start-button.js';
import { trials } from './trials.js';

/** @typedef {import('./types.js').Diagnostic} Diagnostic */

const NOTHING = { valid: false, diagnostics: [], nodes: [], mainTrees: [] };

/** @param {import('../shell/pages.js').Visit} visit */
export async function showSubmit(visit) {
  const { root, query, watch, signal } = visit;
  setTitle('Submit');
  const wanted = query.get('tree');
  const entry = wanted && (await readEntry(wanted, query.get('version'), signal));
  signal.throwIfAborted();
  const project = new Project();
  const options = draft('launch', LAUNCH_OPTIONS);
  const tree = () => ({ ...project.request(), blackboard: readBlackboard(options) });

  const findings = h('div', {});
  const text = editor(project, { onEdit: onChange, onRemove: () => onLoaded({ isNew: false }) }, signal);
  const picture = preview(node => node && text.showLine(node.file, node.line), signal);
  const request = () => ({ ...tree(), ...readMissionOptions(options) });
  const start = startButton(options, { request, onRefused }, signal);
  const dryRun = () => ({
    tree: tree(),
    robot: chosenRobot(options),
    scenario: readObject('The scenario', options.scenario),
  });
  const exploration = () => ({ tree: tree(), rules: readObject('The set of rules', options.rules) });
  const trial = trials(options, { dryRun, exploration, picture, onPick }, signal);
  const buttons = [...trial.buttons, start.button];
  const form = launchForm(project, options, { buttons, onEdit: onChange }, visit);
  const opening = sources(project, root, onLoaded, signal);
  const saving = saveForm(project, onRefused, signal);
  /** @param {AbortSignal} current */
  const check = async current =>
    project.isEmpty ? NOTHING : validate({ ...tree(), robot: chosenRobot(options) }, current);
  const checkAfter = checker({ check, onChecked, onRefused }, signal);

  /** @param {boolean} isEnabled */
  function enable(isEnabled) {
    buttons.forEach(button => (button.disabled = !isEnabled));
    saving.button.disabled = project.isEmpty;
  }

  /** The buttons work during a check, so that Tab reaches them. The service checks whatever they send. */
  function onChange() {
    enable(!project.isEmpty);
    form.askForRobot();
    trial.clear();
    saving.onEdit();
    checkAfter(TYPING_MILLIS);
  }

  /** @param {import('./types.js').Validation} validation */
  function onChecked(validation) {
    const { diagnostics, valid } = validation;
    patch(
      findings,
      project.isEmpty
        ? empty('Errors and warnings show here as you type.')
        : [verdict(validation), diagnosticList(diagnostics, onPick)],
    );
    picture.show(validation, project.isEmpty ? 'The tree is drawn here.' : 'There is no tree to draw yet.');
    text.mark(diagnostics);
    enable(valid);
  }

  /**
   * Validation passes some trees that cannot run as they are, such as one with robot leaves and no robot.
   * @param {Error & { diagnostics?: Diagnostic[] }} error
   */
  function onRefused(error) {
    if (form.askForRobot(error)) {
      return;
    }
    const { diagnostics = [] } = error;
    patch(findings, refusal(error, onPick));
    picture.show({ diagnostics });
    text.mark(diagnostics);
    if (document.activeElement === start.button) {
      findings.scrollIntoView({ block: 'nearest' });
    }
  }

  /** @param {Diagnostic} found */
  function onPick(found) {
    picture.selectNodeOf(found);
    text.focus();
    text.showLine(found.file, found.line);
  }

  /** @param {import('./sources.js').Loaded} loaded */
  function onLoaded({ isNew, example }) {
    if (isNew) {
      useExampleOptions(options, example);
    }
    if (example) {
      // An example is never offered to a real robot.
      options.robot = watch.robots.value?.find(({ adapter }) => adapter === 'sim')?.id ?? '';
    }
    form.load();
    text.load();
    onChange();
  }

  root.classList.add('submit');
  root.append(
    h(
      'section',
      { class: 'source' },
      h('div', { class: 'source-tools' }, h('h1', { class: 'grow' }, 'Submit a tree'), opening.menu, saving.button),
      opening.question,
      saving.element,
      text.element,
      h('div', { class: 'check-results' }, findings, trial.element),
    ),
    picture.element,
    start.notices,
    form.element,
  );
  text.load();
  enable(!project.isEmpty);
  checkAfter(0);
  if (entry) {
    remember({ tree: null, version: null });
    if (await mayReplace(project, `${entry.name} from the library`, signal)) {
      project.replace(entry, { name: entry.name, version: entry.version });
      onLoaded({ isNew: true });
    }
  }
}
