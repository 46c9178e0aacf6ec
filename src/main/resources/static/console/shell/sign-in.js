import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { action, confirmed } from '../lib/feedback.js';
import { get } from '../service/api.js';
import { session } from '../service/session.js';
import { areDraftsPersonal, hasUnsentWork } from '../submit/drafts.js';
import { setTitle } from './route.js';

const FITS_IN_A_HEADER = /^[ -~]+$/;

export function showSignIn(root) {
  const input = h('input', { type: 'password', required: true, autocomplete: 'current-password' });
  const refusal = h(
    'p',
    { class: 'refusal', role: 'alert' },
    session.refusal && `You were signed out. ${session.refusal}`,
  );
  const onsubmit = action(async () => {
    const token = input.value.trim();
    try {
      session.signIn(token, await identify(token));
    } catch (error) {
      refusal.textContent = error.message;
      input.select();
    }
  });
  setTitle('Sign in');
  root.append(
    h(
      'form',
      { class: 'card notice-page', onsubmit },
      h('h1', {}, 'Sign in'),
      h('p', { class: 'muted' }, 'Paste your access token. It is kept until you close this tab.'),
      field('Token', input),
      refusal,
      h('button', { class: 'solid' }, 'Sign in'),
    ),
  );
  input.focus();
}

async function identify(token) {
  if (!FITS_IN_A_HEADER.test(token)) {
    throw new Error('A token has only printable ASCII characters. Copy it again.');
  }
  const identity = await get('whoami', { token });
  if (!identity.role) {
    throw new Error('This token is valid, but gives you no role in Sortie.');
  }
  return identity;
}

/** Asks first if that can lose a draft. */
export async function signOut(signal) {
  const loss = areDraftsPersonal() ? 'if someone else signs in here, or the tab is closed' : 'when you sign out';
  const question = {
    title: 'Sign out?',
    text: `You have typed something that is not saved anywhere. It is lost ${loss}.`,
    yes: 'Sign out anyway',
    no: 'Stay signed in',
  };
  if (!hasUnsentWork() || (await confirmed(question, signal))) {
    session.signOut();
  }
}
