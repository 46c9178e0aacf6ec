// @ts-check
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { boundField, textInput } from './fields.js';
import { MISSION_OPTIONS, missionFields } from './mission-fields.js';

const SCENARIO = 'e.g. {"actions": {"Dock": [{"ms": 500, "status": "FAILURE"}]}}';
const RULES = `e.g. {"cancel": true, "telemetry": {"battery": [10, 80]},
 "rules": [{"name": "never left loaded", "atEnd": "!succeeded.Pick || started.Drop"}]}`;

export const LAUNCH_OPTIONS = { ...MISSION_OPTIONS, scenario: '', rules: '' };

/**
 * The editor's options and buttons. `load` shows what was changed other than by typing into them.
 * @param {import('./project.js').Project} project
 * @param {typeof LAUNCH_OPTIONS} options
 * @param {object} parts
 * @param {HTMLElement[]} parts.buttons
 * @param {() => void} parts.onEdit
 * @param {import('../shell/pages.js').Visit} visit
 */
export function launchForm(project, options, { buttons, onEdit }, visit) {
  function onChange() {
    options.isEdited = true;
    onEdit();
  }

  const fields = missionFields(options, onChange, visit);
  const { robot, pool, name, labels, priority, blackboard, showRobot, askForRobot } = fields;
  const more = h('div', { class: 'more-options', hidden: true });
  const toggle = h('button', { class: 'quiet', 'aria-expanded': 'false' }, 'More options', icon('forward'));
  toggle.onclick = () => {
    more.hidden = !more.hidden;
    toggle.ariaExpanded = String(!more.hidden);
    count();
  };

  /** Options that are out of sight still count, so the button tells of them. */
  function count() {
    const { length } = [...more.querySelectorAll('input, select, textarea')].filter(
      control => /** @type {import('./fields.js').Control} */ (control).value.trim(),
    );
    toggle.dataset.count = more.hidden && length ? String(length) : '';
  }

  function load() {
    /** @type {(label: string, name: string, placeholder: string) => HTMLElement} */
    const json = (label, name, placeholder) =>
      boundField(label, h('textarea', { class: 'mono', rows: 4, spellcheck: 'false', placeholder }), {
        values: options,
        name,
        onChange,
      });
    const files = h(
      'select',
      {},
      h('option', { value: '' }, 'Look in all files'),
      project.names.map(file => h('option', { value: file }, file)),
    );
    const values = project.state;
    more.replaceChildren(
      labels,
      priority,
      boundField('Main file', files, { values, name: 'mainFile', onChange }),
      boundField('Main tree', textInput({ placeholder: 'As the files say' }), { values, name: 'mainTree', onChange }),
      json('Dry run scenario', 'scenario', SCENARIO),
      json('Exploration rules', 'rules', RULES),
    );
    showRobot();
    count();
  }

  load();
  const element = h(
    'footer',
    { class: 'launch' },
    h('div', { class: 'main-options' }, robot, name, blackboard, toggle),
    pool,
    more,
    h('div', { class: 'row end wrapping' }, buttons),
  );
  return { element, load, askForRobot };
}
