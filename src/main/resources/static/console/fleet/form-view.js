// @ts-check
import { h, patch } from '../lib/dom.js';
import { action, notice } from '../lib/feedback.js';
import { robotLink } from '../mission/links.js';
import { get, getIfThere, getPatiently, request } from '../service/api.js';
import { robotPath } from '../service/robots.js';
import { session } from '../service/session.js';
import { setTitle } from '../shell/route.js';
import { draft } from '../submit/drafts.js';
import { robotFields, typedFor } from './robot-form.js';

/** @import { Robot } from '../service/types.js' */
/** @import { Visit } from '../shell/pages.js' */

const HIDDEN_SETTINGS =
  'Sortie never shows a robot’s token, certificates or options. Saving replaces them, so enter again any that it has.';

/** @param {Visit} visit */
export function showAddRobot(visit) {
  if (!session.mayAdminister()) {
    throw new Error('Only an admin can add a robot.');
  }
  return showForm(visit, null);
}

/** @param {Visit} visit */
export async function showEditRobot(visit) {
  if (!session.mayAdminister()) {
    throw new Error('Only an admin can edit a robot.');
  }
  const { id, signal } = visit;
  return showForm(visit, await getPatiently(`robots/${id}`, signal));
}

/**
 * The form stays after the robot is saved, so that a wrong address can be put right while its error is in sight.
 * @param {Visit} visit
 * @param {Robot | null} edited
 */
function showForm({ root, signal, watch }, edited) {
  const title = edited ? `Edit ${edited.id}` : 'Add a robot';
  const done = edited ? 'saved' : 'added';
  const unsent = draft(edited ? `robot ${edited.id}` : 'robot', { typed: {}, isEdited: false });
  if (edited && !unsent.isEdited) {
    unsent.typed = typedFor(edited);
  }
  const fields = robotFields(unsent, edited !== null);
  const outcome = h('div', { role: 'status', 'aria-label': 'Link' });
  const save = h('button', { class: 'solid' });
  /** Those that this form has added or was opened for. It changes no other robot. */
  const added = new Set(edited ? [edited.id] : []);
  let latest = '';
  let savedAt = 0;
  let refusal = '';

  async function put() {
    const { id, body } = fields.read();
    if (!added.has(id) && (await getIfThere(robotPath(id)))) {
      throw new Error(`There is a robot named ${id} already.`);
    }
    // A PUT replaces all settings, also those that have no field here.
    const { idle, afterFailure } = edited ? await get(robotPath(id)) : { idle: undefined, afterFailure: undefined };
    await request('PUT', robotPath(id), { body: { ...body, idle, afterFailure } });
    Object.assign(unsent, { typed: {}, isEdited: false });
    added.add(id);
    [latest, savedAt] = [id, performance.now()];
  }

  async function submit() {
    [latest, refusal] = ['', ''];
    save.disabled = true;
    draw();
    await put().catch(error => (refusal = error.message));
    save.disabled = false;
    watch.refresh();
    draw();
    outcome.scrollIntoView({ block: 'nearest' });
  }

  function link() {
    // An earlier reading tells of the link with the former settings.
    const robot = watch.robots.askedAt > savedAt ? watch.robots.value?.find(({ id }) => id === latest) : undefined;
    const name = robotLink(latest);
    if (robot?.link === 'ONLINE') {
      return notice('SUCCESS', h('p', {}, name, ' is online.'));
    }
    return robot?.linkError
      ? notice('WARNING', h('p', { class: 'wrap' }, name, ` is ${done}, but offline: ${robot.linkError}`))
      : notice('QUEUED', h('p', {}, name, ` is ${done}. Connecting…`));
  }

  function draw() {
    save.textContent = added.has(fields.id()) ? 'Save changes' : 'Add robot';
    patch(outcome, refusal ? notice('ERROR', h('p', { class: 'wrap' }, refusal)) : latest && link());
  }

  setTitle(title);
  root.classList.add('fleet', 'narrow');
  root.append(
    h('div', { class: 'heading' }, h('h1', { class: 'wrap' }, title)),
    h(
      'form',
      { class: 'card robot-form', onsubmit: action(submit), oninput: draw },
      edited && notice('WARNING', h('p', {}, HIDDEN_SETTINGS)),
      fields.element,
      outcome,
      h('div', { class: 'row end' }, h('a', { class: 'button', href: '#/robots' }, 'Back to the robots'), save),
    ),
  );
  watch.subscribe(draw, signal);
  return watch.keepFresh(signal);
}
