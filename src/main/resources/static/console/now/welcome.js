// @ts-check
import { h } from '../lib/dom.js';
import { action } from '../lib/feedback.js';
import { icon } from '../lib/icons.js';
import { send } from '../service/api.js';
import { EXAMPLES, exampleText } from '../service/examples.js';
import { session } from '../service/session.js';

/**
 * What an install without missions shows. The example is only ever offered on a simulated robot.
 * @param {import('../service/types.js').Robot[]} robots
 */
export function welcome(robots) {
  const robot = session.maySteer() && robots.find(({ adapter, hold }) => adapter === 'sim' && !hold)?.id;
  const run = action(async () => {
    const body = { tree: await exampleText(EXAMPLES[0]), robot };
    location.hash = `/missions/${(await send('POST', 'missions', { body })).id}`;
  });
  return h(
    'div',
    { class: 'card welcome', 'data-key': 'welcome' },
    h('h2', {}, 'No missions yet'),
    h(
      'p',
      { class: 'muted' },
      robot
        ? `Watch the simulated robot ${robot} fetch a crate and deliver it, or bring a tree of your own.`
        : 'Missions show here as soon as they are submitted.',
    ),
    h(
      'div',
      { class: 'row' },
      robot && h('button', { class: 'solid', onclick: run }, icon('play'), 'Run an example'),
      h('a', { class: 'button', href: '#/submit' }, session.maySteer() ? 'Submit a tree' : 'Check a tree'),
    ),
  );
}
