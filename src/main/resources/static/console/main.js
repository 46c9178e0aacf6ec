import { h } from './lib/dom.js';
import { guardClicks } from './lib/guard.js';
import { needs } from './now/needs.js';
import { getPatiently } from './service/api.js';
import { FleetWatch } from './service/fleet-watch.js';
import { session } from './service/session.js';
import { showBanners } from './shell/banners.js';
import { drawBar } from './shell/bar.js';
import { PAGES } from './shell/pages.js';
import { currentRoute, setTally, setTitle } from './shell/route.js';
import { showSignIn } from './shell/sign-in.js';

const main = document.getElementById('view');
let leaving = new AbortController();
let signingOut = new AbortController();
let watch = null;

function watchFleet() {
  const started = new FleetWatch(signingOut.signal);
  showBanners(started);
  started.subscribe(() => setTally(needs(started).tally), started.signal);
  return started;
}

/** Shows the view of the address. Its streams, timers and listeners end with its signal. */
async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const root = h('div', { class: 'view' });
  main.replaceChildren(root);
  try {
    const { path, query } = currentRoute();
    session.identity ??= await getPatiently('whoami', signal);
    const page = PAGES.find(candidate => candidate.path.test(path));
    watch ??= session.isSignedIn() ? watchFleet() : null;
    drawBar(page?.tab, watch);
    if (!session.isSignedIn()) {
      showSignIn(root);
    } else if (page) {
      await page.show({ root, query, signal, watch, id: page.path.exec(path)[1] });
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
          h('a', { class: 'button', href: '#/' }, 'To the first page'),
        ),
      );
    }
  }
}

addEventListener('hashchange', () => {
  main.focus();
  show();
});
session.addEventListener('change', () => {
  signingOut.abort();
  signingOut = new AbortController();
  watch = null;
  setTally('');
  show();
});
guardClicks();
show();
