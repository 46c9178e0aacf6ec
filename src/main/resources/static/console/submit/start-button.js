// @ts-check
import { h, patch } from '../lib/dom.js';
import { action, notice } from '../lib/feedback.js';
import { icon } from '../lib/icons.js';
import { newIdempotencyKey, Problem, send } from '../service/api.js';
import { session } from '../service/session.js';
import { storeDrafts } from './drafts.js';

const KEY_IS_USED = /Idempotency-Key was used .* the mission (\S+)\.$/;
const UNANSWERED =
  'The last start got no clear answer, so its mission may exist. Starting again is safe: it makes no second mission.';

/**
 * The `button` that starts a mission and goes to it, and its `notices`.
 *
 * The idempotency key changes only when the user knows what became of it. So neither a second click, nor a retry after
 * a lost answer, a reload or an edit makes a second mission.
 * @param {{ unansweredKey: string, isKeyUnused: boolean, isEdited: boolean }} draft
 * @param {object} form
 * @param {() => import('./types.js').Body} form.request
 * @param {(error: Error) => void} form.onRefused
 * @param {() => void} [form.onStarted]
 * @param {AbortSignal} signal
 */
export function startButton(draft, { request, onRefused, onStarted }, signal) {
  let key = draft.unansweredKey || newIdempotencyKey();
  const notices = h('div', { class: 'start-notices', role: 'alert' });
  // It is in no form, so that Enter in a field cannot set a robot off.
  const button = h(
    'button',
    { class: 'solid', hidden: !session.maySteer(), 'data-guard': key, onclick: action(start) },
    icon('play'),
    'Start mission',
  );
  /** @param {...unknown} content */
  const warn = (...content) => patch(notices, notice('WARNING', h('span', { class: 'wrap' }, content)));

  async function start() {
    const { unansweredKey: before, isKeyUnused } = draft;
    try {
      const body = request();
      draft.unansweredKey = key;
      draft.isKeyUnused = false;
      storeDrafts();
      const { id } = await send('POST', 'missions', { body, headers: { 'Idempotency-Key': key } });
      if (!signal.aborted) {
        draft.unansweredKey = '';
        draft.isEdited = false;
        onStarted?.();
        location.hash = `/missions/${id}`;
      }
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      const earlier = KEY_IS_USED.exec(message)?.[1];
      if (earlier) {
        draft.unansweredKey = '';
        key = button.dataset.guard = newIdempotencyKey();
        const link = h('a', { href: `#/missions/${earlier}` }, 'did make a mission');
        warn('The earlier start ', link, ', without your changes since. Starting again makes a second one.');
      } else if (error instanceof Problem && (error.status === 0 || error.status >= 500)) {
        warn(UNANSWERED);
      } else {
        draft.unansweredKey = before;
        // The service checks a tree only if the key has made no mission. The key stays, as the lost start may be late.
        draft.isKeyUnused = isKeyUnused || (error instanceof Problem && Boolean(error.diagnostics));
        if (before && draft.isKeyUnused) {
          patch(notices);
        }
        onRefused(/** @type {Error} */ (error));
      }
    }
  }

  if (draft.unansweredKey && !draft.isKeyUnused) {
    warn(UNANSWERED);
  }
  return { button, notices };
}
