// @ts-check
import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { send } from '../service/api.js';
import { readRobots } from '../service/robots.js';
import { robotState } from '../site/robots.js';
import { readLabels } from '../submit/fields.js';
import { submitted } from './form.js';
import { labelTexts, shortName } from './links.js';

/** @import { Mission } from '../service/types.js' */

/**
 * Asks for a queued mission's new robot or pool and its priority, and sends what was changed.
 * @param {Mission} mission
 * @param {AbortSignal} signal
 */
export async function move({ id, name, robot, pool, priority }, signal) {
  const robots = await readRobots(signal);
  const present = pool ? '' : robot;
  const target = h(
    'select',
    { onchange: () => (rule.hidden = target.value !== '') },
    h('option', { value: '' }, 'Any robot of a pool'),
    robots.map(each =>
      h('option', { value: each.id, selected: each.id === present }, `${each.id} · ${robotState(each).text}`),
    ),
  );
  const labels = h('input', { value: labelTexts(pool?.labels).join(', '), placeholder: 'kind:tug, floor:2' });
  const when = h('input', { class: 'mono', value: pool?.when, placeholder: 'robot.battery > 30' });
  const rank = h('input', { type: 'number', step: 1, value: priority });
  const rule = h(
    'div',
    { class: 'dialog-fields', hidden: target.value !== '' },
    field('Labels that the robot must have', labels),
    field('Condition (optional)', when),
  );
  const question = {
    title: `Move “${shortName(name)}”`,
    text: 'It keeps its age and its blackboard. A robot that is free starts it at once.',
    yes: 'Move',
    no: 'Leave it',
    content: [field('To', target), rule, field('Priority (higher goes first)', rank)],
  };
  await submitted(question, signal, async () => {
    if (!Number.isInteger(rank.valueAsNumber)) {
      throw new Error('The priority must be a whole number.');
    }
    const wanted = labels.value === labels.defaultValue ? pool?.labels : readLabels('Labels', labels.value);
    const place = target.value ? { robot: target.value } : { pool: { ...pool, labels: wanted, when: when.value } };
    return send('PATCH', `missions/${id}`, { body: { ...place, priority: rank.valueAsNumber } });
  });
}
