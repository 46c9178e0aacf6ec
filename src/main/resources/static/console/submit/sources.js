// @ts-check
import { h, patch } from '../lib/dom.js';
import { action, confirmed, notice } from '../lib/feedback.js';
import { count, shorten } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { EXAMPLES, exampleText } from '../service/examples.js';
import { droppedFiles, pickedFiles, textsOf } from './disk-files.js';

/** @typedef {import('./project.js').Project} Project */
/** @typedef {{ isNew: boolean, example?: string }} Loaded */

/**
 * Resolves to whether the project may be replaced, and asks if that would lose work.
 * @param {Project} project
 * @param {string} successor
 * @param {AbortSignal} signal
 */
export async function mayReplace(project, successor, signal) {
  const question = {
    title: 'Discard your changes?',
    text: `The editor holds changes that are not saved anywhere. They are lost if you open ${successor}.`,
    yes: 'Discard changes',
    no: 'Keep editing',
  };
  return !project.hasUnsavedWork || confirmed(question, signal);
}

/**
 * The ways to bring files: the `menu`, and dropping them on `zone`. `question` asks what files from disk are for.
 * @param {Project} project
 * @param {HTMLElement} zone
 * @param {(loaded: Loaded) => void} onLoaded
 * @param {AbortSignal} signal
 */
export function sources(project, zone, onLoaded, signal) {
  const question = h('div', { class: 'source-question', role: 'status' });

  /** @param {import('./disk-files.js').DiskFile[]} found */
  async function bring(found) {
    const files = await textsOf(found, signal);
    /** @param {boolean} isNew */
    const take = isNew => {
      patch(question);
      if (isNew) {
        project.replace({ files });
      } else {
        project.add(files);
      }
      onLoaded({ isNew });
    };
    if (project.isEmpty) {
      take(true);
    } else {
      patch(question, newOrAdded(project, Object.keys(files), { take, cancel: () => patch(question) }, signal));
    }
  }

  /** @param {string} [example] without one, the project becomes empty */
  async function begin(example) {
    const files = example && { [`${example}.xml`]: await exampleText(example) };
    if (await mayReplace(project, example ? `the example ${example}` : 'an empty project', signal)) {
      patch(question);
      project.replace(files ? { files } : undefined);
      onLoaded({ isNew: true, example });
    }
  }

  const onchange = action(async (/** @type {HTMLInputElement} */ picker) => {
    const found = pickedFiles(picker);
    picker.value = '';
    await bring(found);
  });
  const filePicker = h('input', { type: 'file', accept: '.xml,.btproj', multiple: true, hidden: true, onchange });
  const folderPicker = h('input', { type: 'file', webkitdirectory: true, hidden: true, onchange });
  /** @type {(label: string, onclick: () => unknown) => HTMLElement} */
  const item = (label, onclick) => h('button', { class: 'quiet', onclick: action(onclick) }, label);
  const menu = dropDown(
    'Open',
    [
      item('Files…', () => filePicker.click()),
      item('A folder…', () => folderPicker.click()),
      item('A library tree…', () => (location.hash = '/library')),
      item('An empty project', () => begin()),
      h(
        'div',
        { role: 'group', 'aria-label': 'Examples' },
        h('p', { class: 'muted small' }, 'Examples'),
        EXAMPLES.map(name => item(name, () => begin(name))),
      ),
    ],
    signal,
  );
  acceptDrops(zone, async transfer => bring(await droppedFiles(transfer)));
  return { menu: [menu, filePicker, folderPicker], question };
}

/**
 * @param {Project} project
 * @param {string[]} names
 * @param {{ take: (isNew: boolean) => void, cancel: () => void }} answers
 * @param {AbortSignal} signal
 */
function newOrAdded(project, names, { take, cancel }, signal) {
  const subject = names.length === 1 ? names[0] : count(names.length, 'file');
  const replaced = shorten(names.filter(name => project.names.includes(name)).join(', '), 200);
  const open = action(async () => (await mayReplace(project, subject, signal)) && take(true));
  return notice(
    'QUEUED',
    h('span', { class: 'wrap' }, `Open ${subject} as a new project, or add to this one?`),
    replaced && h('strong', { class: 'wrap' }, `Adding replaces ${replaced}.`),
    h(
      'div',
      { class: 'row wrapping' },
      h('button', { onclick: open }, 'New project'),
      h('button', { onclick: () => take(false) }, replaced ? 'Add and replace' : 'Add'),
      h('button', { class: 'quiet', onclick: cancel }, 'Cancel'),
    ),
  );
}

/**
 * Unlike a select, it chooses nothing on an arrow key.
 * @param {string} label
 * @param {HTMLElement[]} items
 * @param {AbortSignal} signal
 */
function dropDown(label, items, signal) {
  const summary = h('summary', { class: 'button', role: 'button' }, label, icon('forward'));
  const menu = h('details', { class: 'open-menu' }, summary, h('div', { class: 'card' }, items));
  addEventListener('click', ({ target }) => (menu.open &&= summary.contains(/** @type {Node} */ (target))), { signal });
  menu.onkeydown = ({ key }) => {
    if (key === 'Escape') {
      menu.open = false;
      summary.focus();
    }
  };
  return menu;
}

/**
 * @param {HTMLElement} zone
 * @param {(transfer: DataTransfer) => Promise<void>} onDrop
 */
function acceptDrops(zone, onDrop) {
  /** @param {DragEvent} event */
  const hasFiles = event => event.dataTransfer?.types.includes('Files');
  const drop = action((unused, event) => onDrop(/** @type {any} */ (event).dataTransfer));
  zone.ondragover = event => {
    if (hasFiles(event)) {
      event.preventDefault();
      zone.classList.add('dropping');
    }
  };
  zone.ondragleave = () => zone.classList.remove('dropping');
  zone.ondrop = event => {
    zone.classList.remove('dropping');
    if (hasFiles(event)) {
      drop(event);
    }
  };
}
