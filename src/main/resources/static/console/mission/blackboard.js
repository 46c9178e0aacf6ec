import { h, patch } from '../lib/dom.js';
import { action } from '../lib/feedback.js';
import { icon, iconButton } from '../lib/icons.js';
import { parseJson } from '../lib/json.js';
import { entryRow, entryRows, entryValue, panel } from '../lib/panel.js';
import { send } from '../service/api.js';

/** The main tree's entries. The form stands apart from the rows, so that live changes never disturb typing. */
export function blackboardPanel(missionId) {
  const rows = h('div', {});
  const key = h('input', { required: true, autocomplete: 'off' });
  const text = h('input', { class: 'mono', autocomplete: 'off' });
  const add = h('button', { class: 'quiet', onclick: () => edit('', undefined) }, icon('plus'), 'Add an entry');
  const write = async json => {
    await send('PATCH', `missions/${missionId}/blackboard`, { body: { [key.value.trim()]: json } });
    close();
  };
  const unset = h('button', { type: 'button', class: 'quiet danger', onclick: action(() => write(null)) }, 'Unset');
  const form = h(
    'form',
    { class: 'entry-form', hidden: true, onsubmit: action(() => write(typed(text.value))) },
    h('label', { class: 'field' }, 'Key', key),
    h('label', { class: 'field' }, 'Value, as JSON or plain text', text),
    h(
      'div',
      { class: 'row' },
      h('button', { class: 'solid' }, 'Write'),
      h('button', { type: 'button', onclick: close }, 'Close'),
      h('span', { class: 'grow' }),
      unset,
    ),
  );
  form.onkeydown = event => {
    if (event.key === 'Escape') {
      close();
    }
  };

  function edit(name, json) {
    key.value = name;
    text.value = JSON.stringify(json) ?? '';
    unset.hidden = !name;
    form.hidden = false;
    add.hidden = true;
    const first = name ? text : key;
    first.focus();
    first.select();
  }

  function close() {
    form.hidden = true;
    add.hidden = false;
    add.focus();
  }

  const editing = h('div', {}, form, add);
  return {
    element: panel('Blackboard', rows, editing),
    draw(entries, isEditable) {
      editing.hidden = !isEditable;
      patch(
        rows,
        entryRows(entries, 'No entries.', (name, json) =>
          entryRow(name, entryValue(json), isEditable && iconButton('edit', `Edit ${name}`, () => edit(name, json))),
        ),
      );
    },
  };
}

/** What looks like an object, a list or a quoted text must be valid JSON, so that a typo is not written as text. */
function typed(text) {
  try {
    return parseJson(text);
  } catch (error) {
    if (/^\s*["[{]/.test(text)) {
      throw new Error(`The value is not valid JSON: ${error.message}`);
    }
    return text;
  }
}
