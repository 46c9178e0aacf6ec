// @ts-check
import { field } from '../lib/controls.js';
import { h, patch } from '../lib/dom.js';
import { action, confirmed, notice } from '../lib/feedback.js';
import { count } from '../lib/format.js';
import { getIfThere, send } from '../service/api.js';
import { session } from '../service/session.js';
import { textInput } from '../submit/fields.js';
import { entryAddress, entryPath, savedText } from './entries.js';

/** @typedef {import('../submit/types.js').Version} Version */

/**
 * Saves the editor's project to the library. The `button` opens a form in the `element`, which then tells the outcome.
 * @param {import('../submit/project.js').Project} project
 * @param {(error: Error) => void} onRefused
 * @param {AbortSignal} signal
 */
export function saveForm(project, onRefused, signal) {
  const element = h('div', { class: 'saving', role: 'status' });
  const input = textInput({ required: true, maxlength: 200 });
  const form = h(
    'form',
    { class: 'row', onsubmit: action(() => save(input.value.trim()).catch(onRefused)) },
    field('Name in the library', input, 'grow'),
    h('button', { class: 'solid' }, 'Save'),
    h('button', { type: 'button', class: 'quiet', onclick: () => patch(element) }, 'Cancel'),
  );

  function open() {
    const { origin, mainFile, current } = project.state;
    input.value = origin?.name ?? (mainFile || current).replace(/^.*\/|\.[^.]*$/g, '');
    element.replaceChildren(form);
    input.select();
  }

  /** @param {string} name */
  async function save(name) {
    if (name === '') {
      throw new Error('Give the tree a name in the library.');
    }
    /** @type {Version | undefined} */
    const latest = (await getIfThere(`${entryPath(name)}/versions`, { signal }))?.items[0];
    if (latest && !(await confirmed(question(name, latest, project.state.origin), signal))) {
      return;
    }
    const body = project.request();
    const { version, diagnostics } = await send('PUT', entryPath(name), { body });
    project.state.origin = { name, version };
    // What was typed while the request was under way is not saved.
    project.state.isEdited = JSON.stringify(body) !== JSON.stringify(project.request());
    const link = h('a', { href: `${entryAddress(name)}/versions` }, `version ${version} of ${name}`);
    const lead = version === latest?.version ? 'Nothing has changed since ' : 'Saved as ';
    const warnings = diagnostics.length > 0 && `, with ${count(diagnostics.length, 'warning')}`;
    element.replaceChildren(notice('SUCCESS', h('span', { class: 'wrap' }, lead, link, warnings, '.')));
  }

  return {
    element,
    button: h('button', { hidden: !session.mayAdminister(), onclick: open }, 'Save to library…'),
    /** Takes back the news that the project is saved. */
    onEdit: () => form.isConnected || patch(element),
  };
}

/**
 * @param {string} name
 * @param {Version} latest
 * @param {import('../service/types.js').LibraryTree | null} origin
 */
function question(name, latest, origin) {
  const isBase = origin?.name === name && origin.version === latest.version;
  return {
    title: `Save a new version of ${name}?`,
    text: [
      `The latest is version ${latest.version}, saved ${savedText(latest)}.`,
      isBase ? '' : 'You did not start from it, so its changes may be missing from yours.',
      'New missions, schedules and idle trees that take the latest version will run yours.',
    ].join(' '),
    yes: 'Save new version',
    no: 'Do not save',
  };
}
