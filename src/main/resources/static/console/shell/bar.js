import { h, patch } from '../lib/dom.js';
import { iconButton } from '../lib/icons.js';
import { session } from '../service/session.js';

const THEME = 'sortie.theme';

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? '';
}

/** Going back to the system's theme forgets the choice, so that the console follows the system again. */
function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  if ((localStorage.getItem(THEME) ?? system) === system) {
    localStorage.setItem(THEME, system === 'dark' ? 'light' : 'dark');
  } else {
    localStorage.removeItem(THEME);
  }
  applyTheme();
}

export function drawBar(path) {
  const { name, role, signInRequired } = session.identity;
  const link = (href, label, isCurrent) => h('a', { href, 'aria-current': isCurrent && 'page' }, label);
  patch(
    document.getElementById('bar'),
    h('a', { class: 'brand', href: '#/' }, h('img', { src: 'console/icon.svg', alt: '' }), 'Sortie'),
    h(
      'nav',
      { class: 'tabs', 'aria-label': 'Main' },
      session.isSignedIn() && [
        link('#/', 'Fleet', path !== '/submit'),
        link('#/submit', 'Submit', path === '/submit'),
        link('docs', 'API'),
      ],
    ),
    signInRequired &&
      role &&
      h(
        'span',
        { class: 'row' },
        h('span', { class: 'muted' }, name === role ? `Signed in as ${role}` : `${name} · ${role}`),
        h('button', { class: 'quiet', onclick: () => session.signOut() }, 'Sign out'),
      ),
    iconButton('theme', 'Switch between light and dark', switchTheme),
  );
}

applyTheme();
