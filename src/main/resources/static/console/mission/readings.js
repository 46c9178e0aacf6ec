// @ts-check
import { isFinal } from '../lib/status.js';
import { every, throttled } from '../lib/timing.js';
import { get, pathOf } from '../service/api.js';
import { robotPath } from '../service/robots.js';
import { outlineLines } from '../tree/model.js';
import { PastEvents } from './past-events.js';
import { latestRetry } from './retry.js';

/** @import { MissionSummary, Resource, Robot } from '../service/types.js' */

const POLL_MILLIS = 1000;
const REST_MILLIS = 300;
/** The log has an event once that is stored, which can be a moment after the stream has told of it. */
const LOG_POLLS = 3;

/** Asks for what a mission's stream does not carry, when the stream gives a reason to and otherwise every second. */
export class Readings {
  /** @type {Robot | null} */
  robot = null;
  /** @type {Resource[]} */
  resources = [];
  /** @type {import('./entries.js').Scope[]} */
  subtrees = [];
  /** @type {MissionSummary | undefined} */
  retry;
  past;
  #live;
  #tree;
  #signal;
  #logPollsLeft = LOG_POLLS;
  #lastNews = '';
  #snapshots = 0;
  #mayHaveNewTree = false;
  #ofLog;
  #ofSurroundings;

  /**
   * @param {import('./live-mission.js').LiveMission} live
   * @param {import('../tree/tree-view.js').TreeView} tree
   * @param {() => void} onRead
   * @param {AbortSignal} signal
   */
  constructor(live, tree, onRead, signal) {
    this.#live = live;
    this.#tree = tree;
    this.#signal = signal;
    this.past = new PastEvents(live.mission.id);
    /** @param {() => Promise<void>} read */
    const reader = read => throttled(() => read().finally(() => void onRead()), REST_MILLIS, signal);
    this.ofMission = reader(() => this.#readMission());
    this.ofNodes = reader(() => this.#readNodes());
    this.#ofLog = reader(() => this.#readLog());
    this.#ofSurroundings = reader(() => this.#readSurroundings());
    this.#ofLog();
    this.#ofSurroundings();
    every(POLL_MILLIS, () => this.#poll(), signal);
  }

  /**
   * Follows up on an event of the mission's stream.
   * @param {string} type
   * @param {any} data
   */
  after(type, data) {
    if (type === 'snapshot') {
      // The stream of a mission that gets another tree goes on with a snapshot.
      const commands = this.#live.mission.commands.map(({ command }) => command);
      this.#mayHaveNewTree ||= this.#snapshots++ > 0 || commands.includes('tree');
    }
    if (type === 'snapshot' || type === 'state') {
      this.ofNodes();
      this.#ofSurroundings();
    }
    if (type === 'snapshot' || type === 'state' || (type === 'action' && data.phase !== 'feedback')) {
      this.ofMission();
      this.#expectLines();
    }
  }

  #poll() {
    if (!isFinal(this.#live.mission.state)) {
      this.ofMission();
      this.ofNodes();
      this.#ofSurroundings();
    }
    if (this.#logPollsLeft > 0) {
      this.#logPollsLeft--;
      this.#ofLog();
    }
  }

  #expectLines() {
    this.#logPollsLeft = LOG_POLLS;
    this.#ofLog();
  }

  /** @param {string} path */
  #get(path) {
    return get(path, { signal: this.#signal });
  }

  async #readMission() {
    this.#live.supplement(await this.#get(`missions/${this.#live.mission.id}`));
    // Commands and the store's return add to the log without an event.
    const { waitingFor, commands } = this.#live.mission;
    const news = JSON.stringify([waitingFor, commands.at(-1)]);
    if (news !== this.#lastNews) {
      this.#lastNews = news;
      this.#expectLines();
    }
  }

  async #readLog() {
    if (!(await this.past.read(this.#signal))) {
      this.#logPollsLeft = LOG_POLLS;
    }
  }

  async #readNodes() {
    const [tree, snapshots] = [this.#tree, this.#snapshots];
    if (!tree.selected && !this.#mayHaveNewTree) {
      return;
    }
    /** @type {any[]} */
    const nodes = (await this.#get(`missions/${this.#live.mission.id}/tree`)).nodes;
    if (this.#mayHaveNewTree && outlineLines(nodes).join() !== outlineLines(tree.nodes).join()) {
      this.#live.replaceTree(nodes);
      tree.select(null);
    }
    this.#mayHaveNewTree &&= snapshots !== this.#snapshots;
    for (const { id, type, file, line, ticks, successes, failures, halts, ports, message } of nodes) {
      if (tree.node(id)?.type === type) {
        Object.assign(tree.node(id), { file, line, ticks, successes, failures, halts, ports, message });
      }
    }
  }

  async #readSurroundings() {
    const mission = this.#live.mission;
    const { id, state, robot, waitingFor, actions } = mission;
    const claims = waitingFor === 'resource' ? actions.filter(({ type }) => type === 'WithResource') : [];
    const names = new Set(claims.flatMap(({ inputs }) => String(inputs.name).split(';')).map(name => name.trim()));
    this.robot = robot && !isFinal(state) ? await this.#get(robotPath(robot)) : null;
    this.resources = await Promise.all([...names].map(name => this.#get(pathOf('resources', name))));
    if (this.#tree.nodes.some(node => node.kind === 'subtree')) {
      /** @type {{ id: number, name: string, entries: object }[]} */
      const subtrees = (await this.#get(`missions/${id}/blackboard`)).subtrees;
      this.subtrees = subtrees.map(scope => ({ ...scope, entries: new Map(Object.entries(scope.entries)) }));
    }
    this.retry = state === 'FAILED' ? await latestRetry(mission, this.#signal) : undefined;
  }
}
