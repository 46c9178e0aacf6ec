// @ts-check
import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { get, send } from '../service/api.js';
import { submitted } from './form.js';
import { shortName } from './links.js';
import { treePreview } from './swap-preview.js';

/** @import { LibraryTree, Mission } from '../service/types.js' */

/**
 * Asks for another tree, has the service try it, shows what would change, and only then swaps it in.
 * @param {Mission} mission
 * @param {import('./swap-preview.js').Outline[]} nodes of its present tree
 * @param {AbortSignal} signal
 */
export async function swapTree(mission, nodes, signal) {
  const { id, name, robot, libraryTree } = mission;
  /** @type {LibraryTree[]} */
  const library = (await get('trees', { signal })).items;
  const source = h(
    'select',
    { onchange: () => (upload.hidden = source.value !== '') },
    h('option', { value: '' }, 'Files on this device'),
    library.map(entry =>
      h(
        'option',
        { value: entry.name, selected: entry.name === libraryTree?.name },
        `${entry.name}, version ${entry.version}`,
      ),
    ),
  );
  const picker = h('input', { type: 'file', accept: '.xml,.btproj', multiple: true });
  const upload = h('div', { hidden: source.value !== '' }, field('Tree files', picker));
  const mainTree = h('input', { placeholder: 'The one that the files name', autocomplete: 'off' });
  const choice = {
    title: `Swap the tree of “${shortName(name)}”`,
    text: 'The mission keeps its blackboard and its place. You see a preview before anything changes.',
    yes: 'Preview',
    no: 'Keep the tree',
    content: [field('Take it from', source), upload, field('Main tree (optional)', mainTree)],
  };

  const tried = await submitted(choice, signal, async () => {
    const body = await treeBody(
      library.find(entry => entry.name === source.value),
      picker,
      mainTree.value.trim(),
    );
    const { diagnostics } = await send('PUT', `missions/${id}/tree?dryRun=true`, { body, signal });
    const forRobot = robot ? `&robot=${encodeURIComponent(robot)}` : '';
    const outline = await send('POST', `trees/validate?nodes=true${forRobot}`, { body, signal });
    return { body, preview: await treePreview(nodes, outline.nodes, diagnostics ?? []) };
  });
  if (!tried) {
    return;
  }
  const shown = new AbortController();
  const question = {
    title: `Give “${shortName(name)}” this tree?`,
    text: 'The service has tried it, and the mission can go on in it. Steps before the running one are not run.',
    yes: 'Swap the tree',
    no: 'Keep the tree',
    content: tried.preview.element,
  };
  const swapped = submitted(question, signal, () => send('PUT', `missions/${id}/tree`, { body: tried.body }));
  tried.preview.draw(shown.signal);
  await swapped.finally(() => shown.abort());
}

/**
 * It names the library's version and holds copies of the files, so that what is applied is what was shown.
 * @param {LibraryTree | undefined} entry
 * @param {HTMLInputElement} picker
 * @param {string} mainTree
 */
async function treeBody(entry, picker, mainTree) {
  if (entry) {
    return { treeName: entry.name, treeVersion: entry.version, mainTree: mainTree || undefined };
  }
  const body = new FormData();
  for (const file of picker.files ?? []) {
    body.append('files', new Blob([await file.arrayBuffer()]), file.name);
  }
  if (!body.has('files')) {
    throw new Error('Choose a tree file, or a tree of the library.');
  }
  if (mainTree) {
    body.append('mainTree', mainTree);
  }
  return body;
}
