// @ts-check
// What a mission is given besides its tree: a robot or a pool, a name, labels, a priority and its first entries.
import { h, patch } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { withLabels } from '../service/robots.js';
import { boundField, readLabels, readObject, readWholeNumber, textInput } from './fields.js';

/** @typedef {import('../service/types.js').Robot} Robot */
/** @typedef {typeof MISSION_OPTIONS} MissionOptions */

/** Stands for a pool among the robots. No robot has this id. */
const POOL = '*';

/** The errors that each of a robot's leaves gets in a mission without a robot. */
const WITHOUT_ROBOT = ['needs-robot', 'unknown-leaf'];

/** As they are typed. */
export const MISSION_OPTIONS = {
  robot: '',
  poolLabels: '',
  poolWhen: '',
  poolPrefer: '',
  name: '',
  labels: '',
  priority: '',
  blackboard: '',
  /** The idempotency key of a start whose answer has not come. */
  unansweredKey: '',
  /** Whether a later refusal has shown that this start made no mission. */
  isKeyUnused: false,
  /** The title of the dry run or exploration that is shown. */
  shownTrial: '',
  isEdited: false,
};

/** The id of the robot that is chosen by name, if any. @param {MissionOptions} options */
export const chosenRobot = ({ robot }) => (robot && robot !== POOL ? robot : undefined);

/** @param {MissionOptions} options */
export const readBlackboard = options => readObject('The blackboard', options.blackboard);

/**
 * The fields of `POST /missions`, but for the tree and the blackboard.
 * @param {MissionOptions} options
 */
export function readMissionOptions(options) {
  const priority = options.priority.trim();
  return {
    robot: chosenRobot(options),
    pool: options.robot === POOL ? readPool(options) : undefined,
    name: options.name.trim() || undefined,
    labels: readLabels('Labels', options.labels),
    priority: priority ? readWholeNumber('Priority', priority) : undefined,
  };
}

/** @param {MissionOptions} options */
function readPool({ poolLabels, poolWhen, poolPrefer }) {
  const labels = readLabels('Pool labels', poolLabels);
  return { labels, when: poolWhen.trim() || undefined, prefer: poolPrefer.trim() || undefined };
}

/**
 * The fields, for a form to lay out. `showRobot` shows a choice that was made other than in its field.
 * @param {MissionOptions} options
 * @param {() => void} onChange
 * @param {import('../shell/pages.js').Visit} visit
 */
export function missionFields(options, onChange, { watch, signal }) {
  const choice = h('select', {});
  const members = h('p', { class: 'muted small' });
  const request = h('span', { class: 'robot-request', role: 'alert' });
  /** @type {(label: string, name: string, control: import('./fields.js').Control) => HTMLElement} */
  const bound = (label, name, control) => boundField(label, control, { values: options, name, onChange: changed });
  /** @param {string} placeholder */
  const code = placeholder => textInput({ class: 'mono', placeholder });
  const pool = h(
    'div',
    { class: 'pool-fields', role: 'group', 'aria-label': 'Pool' },
    bound('Pool labels', 'poolLabels', textInput({ placeholder: 'e.g. kind:tug' })),
    bound('Only when', 'poolWhen', code('e.g. robot.battery > 30')),
    bound('Prefer the highest', 'poolPrefer', code('e.g. robot.battery')),
    members,
  );

  function drawPool() {
    pool.hidden = options.robot !== POOL;
    patch(members, watch.robots.value && membersText(options, watch.robots.value));
  }

  function changed() {
    drawPool();
    onChange();
  }

  function drawRobots() {
    const chosen = chosenRobot(options);
    const robots = watch.robots.value;
    /** @type {(value: string, label: string) => HTMLElement} */
    const option = (value, label) => h('option', { value, 'data-key': value }, label);
    patch(
      choice,
      option('', 'No robot'),
      option(POOL, 'Any robot of a pool'),
      // The choice is never changed behind the user's back.
      chosen && !robots?.some(({ id }) => id === chosen) && option(chosen, robots ? `${chosen} (removed)` : chosen),
      robots?.map(robot => option(robot.id, robotLabel(robot))),
    );
    // Setting it anew would undo the user's moves in an open list.
    if (choice.value !== options.robot) {
      choice.value = options.robot;
    }
    drawPool();
  }

  /**
   * Asks at the field if a start was refused for want of a robot. Returns whether that was the only cause.
   * Without a refusal, it stops asking.
   * @param {Error & { diagnostics?: import('./types.js').Diagnostic[] }} [refusal]
   */
  function askForRobot(refusal) {
    const errors = refusal?.diagnostics?.filter(({ severity }) => severity === 'error') ?? [];
    const leaves = options.robot ? [] : errors.filter(({ code }) => WITHOUT_ROBOT.includes(code));
    const isNeeded = leaves.length > 0;
    patch(request, isNeeded && 'Choose a robot or a pool.');
    choice.ariaInvalid = String(isNeeded);
    if (isNeeded) {
      choice.focus();
    }
    return isNeeded && leaves.length === errors.length;
  }

  const robot = bound('Robot', 'robot', choice);
  robot.append(request);
  watch.subscribe(drawRobots, signal);
  return {
    showRobot: drawRobots,
    askForRobot,
    robot,
    pool,
    name: bound('Name', 'name', textInput({ placeholder: 'That of the tree' })),
    labels: bound('Labels', 'labels', textInput({ placeholder: 'e.g. order:A-1042, ward:3' })),
    priority: bound('Priority', 'priority', textInput({ placeholder: '0' })),
    blackboard: bound('Blackboard', 'blackboard', code('e.g. {"laps": 3}')),
  };
}

/** @param {Robot} robot */
function robotLabel({ id, adapter, link, mission, hold, blocked }) {
  const notes = [
    adapter === 'sim' && 'simulated',
    link !== 'ONLINE' && 'offline',
    blocked && 'blocked',
    hold && 'held',
    mission && 'busy',
  ].filter(note => note);
  return notes.length ? `${id} (${notes.join(', ')})` : id;
}

/**
 * @param {MissionOptions} options
 * @param {Robot[]} robots
 */
function membersText(options, robots) {
  try {
    const { labels } = readPool(options);
    const { length } = withLabels(robots, labels);
    return Object.keys(labels).length === 0
      ? 'Without labels, any robot that fits can take the mission.'
      : `${count(length, 'robot')} ${length === 1 ? 'has' : 'have'} these labels.`;
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}
