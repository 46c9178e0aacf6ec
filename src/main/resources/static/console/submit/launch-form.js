import { h } from '../lib/dom.js';
import { action } from '../lib/feedback.js';
import { icon } from '../lib/icons.js';
import { parseJson } from '../lib/json.js';
import { session } from '../service/session.js';

const SCENARIO = '{"actions": {"Dock": [{"ms": 500, "status": "FAILURE"}]}}';

/** The mission's options and the buttons. The fields write into `options` as they are typed. */
export function launchForm(options, robots, { onChange, onDryRun, onStart }) {
  const controls = {};
  const field = (label, name, control) => {
    controls[name] = control;
    control.oninput = () => {
      options[name] = control.value;
      onChange();
    };
    return h('label', { class: 'field' }, label, control);
  };
  const text = attributes => h('input', { autocomplete: 'off', spellcheck: 'false', ...attributes });
  const dryRun = h('button', { onclick: action(onDryRun) }, 'Dry run');
  // Not a form, so that Enter in a field cannot set a robot off.
  const start = h(
    'button',
    { class: 'solid', hidden: !session.maySteer(), onclick: action(onStart) },
    icon('play'),
    'Start mission',
  );
  const element = h(
    'footer',
    { class: 'launch' },
    field(
      'Robot',
      'robot',
      h(
        'select',
        {},
        h('option', { value: '' }, 'No robot'),
        robots.map(robot => h('option', { value: robot.id }, robotLabel(robot))),
      ),
    ),
    field('Name', 'name', text({ placeholder: 'That of the tree' })),
    field('Main tree', 'mainTree', text({ placeholder: 'As the file says' })),
    field('Blackboard', 'blackboard', text({ class: 'mono', placeholder: '{"laps": 3}' })),
    field('Dry run scenario', 'scenario', text({ class: 'mono', placeholder: SCENARIO })),
    h('div', { class: 'row' }, dryRun, start),
  );
  const load = () =>
    Object.entries(controls).forEach(([name, control]) => {
      control.value = options[name];
    });
  load();
  return {
    element,
    load,
    enable(isValid) {
      dryRun.disabled = !isValid;
      start.disabled = !isValid;
    },
  };
}

function robotLabel({ id, adapter, link, mission }) {
  const notes = [adapter === 'sim' && 'simulated', link !== 'ONLINE' && 'offline', mission && 'busy'].filter(
    note => note,
  );
  return notes.length ? `${id} (${notes.join(', ')})` : id;
}

/** The object that a field holds as JSON. */
export function jsonField(label, text) {
  try {
    return parseJson(text.trim() || '{}');
  } catch (error) {
    throw new Error(`${label} is not valid JSON: ${error.message}`);
  }
}
