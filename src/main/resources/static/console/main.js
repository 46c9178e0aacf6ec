import { h } from './lib/dom.js';
import { guardClicks } from './lib/guard.js';
import { get, patiently } from './service/api.js';
import { session } from './service/session.js';
import { drawBar } from './shell/bar.js';
import { PAGES } from './shell/pages.js';
import { currentRoute, setTitle } from './shell/route.js';
import { showSignIn } from './shell/sign-in.js';

const main = document.getElementById('view');
let leaving = new AbortController();

/** Shows the view of the address. Its streams, timers and listeners end with its signal. */
async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const { path, query } = currentRoute();
  const root = h('div', { class: 'view' });
  main.replaceChildren(root);
  try {
    session.identity ??= await patiently(() => get('whoami', { signal }), signal);
    const page = PAGES.find(candidate => candidate.path.test(path));
    drawBar(page?.tab);
    if (!session.isSignedIn()) {
      showSignIn(root);
    } else if (page) {
      await page.show({ root, query, signal, id: page.path.exec(path)[1] });
    } else {
      throw new Error('There is no such page.');
    }
  } catch (error) {
    if (!signal.aborted) {
      setTitle('Not available');
      root.className = 'view';
      root.replaceChildren(
        h(
          'div',
          { class: 'card notice-page' },
          h('h1', {}, 'This cannot be shown'),
          h('p', {}, error.message),
          h('a', { class: 'button', href: '#/' }, 'Back to the fleet'),
        ),
      );
    }
  }
}

addEventListener('hashchange', () => {
  main.focus();
  show();
});
session.addEventListener('change', show);
guardClicks();
show();
