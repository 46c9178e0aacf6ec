import { h, patch } from '../lib/dom.js';
import { empty } from '../lib/panel.js';
import { sleep } from '../lib/timing.js';
import { get, patiently, send } from '../service/api.js';
import { setTitle } from '../shell/route.js';
import { TreeView } from '../tree/tree-view.js';
import { editor } from './editor.js';
import { diagnosticList, dryRunResult, nodesOf, withFindings } from './findings.js';
import { jsonField, launchForm } from './launch-form.js';
import { Project } from './project.js';
import { sourceButtons } from './sources.js';

const TYPING_MILLIS = 300;
const DEFAULT_PERIOD_MS = 10;

// These outlast the view, so that a tree can be changed and sent again after a look at its mission.
const project = new Project();
const options = { robot: '', name: '', mainTree: '', blackboard: '', scenario: '' };

export async function showSubmit({ root, signal }) {
  setTitle('Submit');
  const robots = (await patiently(() => get('robots', { signal }), signal)).items;
  options.robot = robots.some(({ id }) => id === options.robot) ? options.robot : '';
  const [findings, dryRun] = [h('div', {}), h('div', { class: 'dry-run' })];
  const text = editor(project, check);
  const tree = new TreeView({
    onSelect: node => node && text.showLine(node.file, node.line),
    signal,
    hasStatuses: false,
  });
  const form = launchForm(options, robots, { onChange: check, onDryRun, onStart });
  let checking = new AbortController();
  let submissionKey;
  let outline = [];

  function upload() {
    const { robot, name, mainTree, blackboard } = options;
    jsonField('The blackboard', blackboard);
    return project.upload({ robot, name: name.trim(), mainTree: mainTree.trim(), blackboard: blackboard.trim() });
  }

  /** Validates what is there once typing has stopped. Nothing can be started in the meantime. */
  async function check() {
    checking.abort();
    checking = new AbortController();
    const current = AbortSignal.any([signal, checking.signal]);
    // Sending the same again after a lost answer must not start a second mission.
    submissionKey = crypto.getRandomValues(new Uint32Array(4)).join('-');
    form.enable(false);
    patch(dryRun);
    try {
      if (project.isEmpty) {
        show({ nodes: [], diagnostics: [] });
        return;
      }
      await sleep(TYPING_MILLIS, current);
      show(
        await patiently(() => send('POST', 'trees/validate?nodes=true', { body: upload(), signal: current }), current),
      );
    } catch (error) {
      if (!current.aborted) {
        patch(findings, h('p', { class: 'refusal wrap' }, error.message));
      }
    }
  }

  function show(validation) {
    const { nodes, diagnostics, valid } = validation;
    outline = nodes;
    const onPick = found => {
      tree.select(nodesOf(found, tree.nodes)[0]?.id);
      text.focus();
      text.showLine(found.file, found.line);
    };
    patch(
      findings,
      project.isEmpty ? empty('Errors and warnings show here as you type.') : diagnosticList(validation, onPick),
    );
    tree.element.dataset.blank = nodes.length
      ? ''
      : project.isEmpty
        ? 'The tree is drawn here.'
        : 'There is no tree to draw yet.';
    tree.setNodes(withFindings(nodes, diagnostics));
    text.mark(diagnostics);
    form.enable(valid);
  }

  /** The chosen robot lends its present telemetry, and gets no command. */
  async function onDryRun() {
    const { telemetry } = options.robot ? await get(`robots/${encodeURIComponent(options.robot)}`) : { telemetry: {} };
    const body = {
      files: project.texts(),
      mainTree: options.mainTree.trim() || undefined,
      blackboard: jsonField('The blackboard', options.blackboard),
      telemetry: Object.entries(telemetry).map(([key, value]) => ({ atMs: 0, key, value })),
      ...jsonField('The scenario', options.scenario),
    };
    const result = await send('POST', 'simulations', { body, signal: checking.signal });
    patch(dryRun, dryRunResult(result, body.tickPeriodMs ?? DEFAULT_PERIOD_MS));
    dryRun.scrollIntoView({ block: 'nearest' });
    tree.select((result.error ?? result.failure)?.nodeId);
  }

  async function onStart() {
    try {
      const { id } = await send('POST', 'missions', { body: upload(), headers: { 'Idempotency-Key': submissionKey } });
      location.hash = `/missions/${id}`;
    } catch (error) {
      // Validation passes some trees that cannot run as they are, such as one with robot leaves and no robot.
      if (!error.diagnostics) {
        throw error;
      }
      show({ valid: false, diagnostics: error.diagnostics, nodes: outline });
    }
  }

  function onLoaded({ isExample, mainTree = options.mainTree }) {
    options.mainTree = mainTree;
    if (isExample) {
      options.robot = robots.find(({ adapter }) => adapter === 'sim')?.id ?? '';
    }
    form.load();
    text.reload();
    check();
  }

  root.classList.add('submit');
  root.append(
    h(
      'section',
      { class: 'source' },
      h(
        'div',
        { class: 'source-tools' },
        h('h1', { class: 'grow' }, 'Submit a tree'),
        sourceButtons(project, root, onLoaded, signal),
      ),
      text.element,
      h('div', { class: 'findings' }, findings, dryRun),
    ),
    tree.element,
    form.element,
  );
  await check();
}
