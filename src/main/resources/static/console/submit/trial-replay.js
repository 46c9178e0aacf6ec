// @ts-check
// Steps through a dry run or a counterexample. The scenario is kept in a draft, and is simulated again for its log.
import { h } from '../lib/dom.js';
import { notice } from '../lib/feedback.js';
import { icon } from '../lib/icons.js';
import { empty } from '../lib/panel.js';
import { chip } from '../lib/status.js';
import { mountReplay } from '../replay/replay.js';
import { patiently, send } from '../service/api.js';
import { currentRoute, setTitle } from '../shell/route.js';
import { draft } from './drafts.js';

/** @typedef {import('./types.js').Body} Body */
/** @typedef {{ title: string, status: string, label?: string, note?: string, scenario: Body }} Trial */

const latest = () => draft('trial', { path: '', back: '', trial: /** @type {Trial | null} */ (null) });

/** Goes to the replay below the present address. @param {Trial} trial */
export function stepThrough(trial) {
  const path = `${currentRoute().path}/replay`;
  Object.assign(latest(), { path, back: location.hash, trial });
  location.hash = path;
}

/** @param {import('../shell/pages.js').Visit} visit */
export async function showTrialReplay({ root, signal }) {
  const { path, back, trial } = latest();
  if (!trial || path !== currentRoute().path) {
    throw new Error('A dry run is kept only in the tab that made it. Run it again, and choose Step through.');
  }
  const { title, status, label, note, scenario } = trial;
  setTitle(title);
  root.append(empty('Simulating…'));
  const body = { ...scenario, log: true };
  const simulate = () => send('POST', 'simulations?nodes=true', { body, signal });
  const { nodes, log, error, failure } = await patiently(simulate, signal);
  const truncation = log.at(-1)?.type === 'truncated' && log.at(-1);
  const stage = h('div', {});
  root.classList.add('trial-replay');
  root.replaceChildren(
    h(
      'header',
      { class: 'top' },
      h('a', { class: 'button', href: back }, icon('back'), 'Back'),
      h('h1', {}, title),
      chip(status, label),
      h('span', { class: 'muted' }, 'Simulated: no robot got a command.'),
    ),
    h('div', {}, note && notice(status, note)),
    h('div', {}, truncation && notice('WARNING', truncation.reason)),
    stage,
  );
  const replay = mountReplay(stage, { nodes, lines: log, signal });
  // What went wrong is seen at the end, as in a failed mission.
  if (note) {
    replay.goTo(Infinity);
    replay.select((error ?? failure)?.nodeId ?? null);
  }
}
