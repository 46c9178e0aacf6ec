// @ts-check
import { h, patch } from '../lib/dom.js';
import { action, notice } from '../lib/feedback.js';
import { robotLink } from '../mission/links.js';
import { get, request } from '../service/api.js';
import { session } from '../service/session.js';
import { setTitle } from '../shell/route.js';
import { draft } from '../submit/drafts.js';
import { robotPath } from './commands.js';
import { robotFields } from './robot-form.js';

/**
 * The form stays after the robot is added, so that a wrong address can be put right while its error is in sight.
 * @param {import('../shell/pages.js').Visit} visit
 */
export function showAddRobot({ root, signal, watch }) {
  if (!session.mayAdminister()) {
    throw new Error('Only an admin can add a robot.');
  }
  const unsent = draft('robot', { typed: {}, isEdited: false });
  const fields = robotFields(unsent);
  const outcome = h('div', { role: 'status', 'aria-label': 'Link' });
  const save = h('button', { class: 'solid' });
  /** Those that this form has added. It changes no other robot. */
  const added = new Set();
  let latest = '';
  let refusal = '';

  async function put() {
    const { id, body } = fields.read();
    if (!added.has(id) && (await exists(id))) {
      throw new Error(`There is a robot named ${id} already.`);
    }
    await request('PUT', robotPath(id), { body });
    Object.assign(unsent, { typed: {}, isEdited: false });
    added.add(id);
    latest = id;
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
    const robot = watch.robots.value?.find(({ id }) => id === latest);
    const name = robotLink(latest);
    if (robot?.link === 'ONLINE') {
      return notice('SUCCESS', h('p', {}, name, ' is online.'));
    }
    return robot?.linkError
      ? notice('WARNING', h('p', { class: 'wrap' }, name, ` is added, but offline: ${robot.linkError}`))
      : notice('QUEUED', h('p', {}, name, ' is added. Connecting…'));
  }

  function draw() {
    save.textContent = added.has(fields.id()) ? 'Save changes' : 'Add robot';
    patch(outcome, refusal ? notice('ERROR', h('p', { class: 'wrap' }, refusal)) : latest && link());
  }

  setTitle('Add a robot');
  root.classList.add('fleet', 'narrow');
  root.append(
    h('div', { class: 'heading' }, h('h1', {}, 'Add a robot')),
    h(
      'form',
      { class: 'card robot-form', onsubmit: action(submit), oninput: draw },
      fields.element,
      outcome,
      h('div', { class: 'row end' }, h('a', { class: 'button', href: '#/robots' }, 'Back to the robots'), save),
    ),
  );
  watch.subscribe(draw, signal);
  return watch.keepFresh(signal);
}

/** @param {string} id */
function exists(id) {
  return get(robotPath(id)).then(
    () => true,
    error => (error.status === 404 ? false : Promise.reject(error)),
  );
}
