import { holdFleet } from '../fleet/commands.js';
import { h, patch } from '../lib/dom.js';
import { action, repeatable } from '../lib/feedback.js';
import { icon, iconButton } from '../lib/icons.js';
import { session } from '../service/session.js';
import { signOut } from './sign-in.js';

const THEME = 'sortie.theme';
/** In the bar's order. The first is at `#/`, and each other at its name in lower case. */
const TABS = ['Now', 'Robots', 'Missions', 'Site', 'Library', 'Submit'];

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? '';
  dispatchEvent(new Event('themechange'));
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

export function drawBar(currentTab, watch) {
  const { name, role, signInRequired } = session.identity;
  const link = (href, label, isCurrent) => h('a', { href, 'aria-current': isCurrent && 'page' }, label);
  patch(
    document.getElementById('bar'),
    h('a', { class: 'brand', href: '#/' }, h('img', { src: 'console/icon.svg', alt: '' }), 'Sortie'),
    h(
      'nav',
      { class: 'tabs', 'aria-label': 'Main' },
      session.isSignedIn() && [
        TABS.map(tab => link(tab === TABS[0] ? '#/' : `#/${tab.toLowerCase()}`, tab, tab === currentTab)),
        link('docs', 'API'),
      ],
    ),
    // It works while the fleet is held, because a hold that failed halfway or got no answer must be repeated.
    watch &&
      session.maySteer() &&
      h(
        'button',
        { class: 'danger', 'data-key': 'hold', onclick: repeatable(() => holdFleet(watch)) },
        icon('stop'),
        'Hold fleet',
      ),
    signInRequired &&
      role &&
      h(
        'span',
        { class: 'row' },
        h('span', { class: 'muted clip who' }, name === role ? `Signed in as ${role}` : `${name} · ${role}`),
        h('button', { class: 'quiet', onclick: action(() => signOut(watch.signal)) }, 'Sign out'),
      ),
    iconButton('theme', 'Switch between light and dark', switchTheme),
  );
}

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme);
applyTheme();
