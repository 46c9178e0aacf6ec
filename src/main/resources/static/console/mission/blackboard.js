import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { action } from '../lib/feedback.js';
import { value } from '../lib/format.js';
import { icon, iconButton } from '../lib/icons.js';
import { panel } from '../lib/panel.js';
import { send } from '../service/api.js';
import { entryList } from './entries.js';
import { typedValue } from './typed-value.js';

/** The main tree's entries can be written. The form stands apart from the rows, so changes never disturb typing. */
export function blackboardPanel(missionId) {
  const list = entryList();
  const reading = h('p', { class: 'muted small wrap', role: 'status' });
  const key = h('input', { required: true, autocomplete: 'off' });
  const text = h('input', { class: 'mono', autocomplete: 'off', oninput: explain });
  const add = h('button', { class: 'quiet', onclick: () => edit('', undefined) }, icon('plus'), 'Add an entry');
  const write = async json => {
    await send('PATCH', `missions/${missionId}/blackboard`, { body: { [key.value.trim()]: json } });
    close();
  };
  const unset = h('button', { type: 'button', class: 'quiet danger', onclick: action(() => write(null)) }, 'Unset');
  const form = h(
    'form',
    { class: 'entry-form', hidden: true, onsubmit: action(() => write(typedValue(text.value))) },
    field('Key', key),
    field('Value, as JSON or plain text', text),
    reading,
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

  function explain() {
    reading.textContent = effect(text.value);
  }

  function edit(name, json) {
    key.value = name;
    text.value = JSON.stringify(json) ?? '';
    explain();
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
    element: panel('Blackboard', list.element, editing),
    draw(scopes, isEditable) {
      editing.hidden = !isEditable;
      list.draw(scopes, (name, json) => isEditable && iconButton('edit', `Edit ${name}`, () => edit(name, json)));
    },
  };
}

/** What writing this text would do, since 1.10 and "1.10" are not the same. */
function effect(text) {
  try {
    const json = typedValue(text);
    const kind = { string: 'the text ', number: 'the number ' }[typeof json] ?? '';
    return json === null ? 'Unsets the entry.' : `Writes ${kind}${value(json)}`;
  } catch (error) {
    return error.message;
  }
}
