import { h } from '../lib/dom.js';
import { action } from '../lib/feedback.js';
import { get } from '../service/api.js';
import { session } from '../service/session.js';
import { setTitle } from './route.js';

const FITS_IN_A_HEADER = /^[!-~]+$/;

export function showSignIn(root) {
  const input = h('input', { type: 'password', required: true, autocomplete: 'current-password' });
  const refusal = h('p', { class: 'refusal', role: 'alert' });
  const onsubmit = action(async () => {
    const token = input.value.trim();
    const identity = FITS_IN_A_HEADER.test(token) && (await get('whoami', { token }).catch(unlessRefused));
    if (identity?.role) {
      session.signIn(token, identity);
    } else {
      refusal.textContent = 'The service does not accept this token.';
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
      h('label', { class: 'field' }, 'Token', input),
      refusal,
      h('button', { class: 'solid' }, 'Sign in'),
    ),
  );
  input.focus();
}

function unlessRefused(error) {
  if (error.status !== 401 && error.status !== 403) {
    throw error;
  }
}
