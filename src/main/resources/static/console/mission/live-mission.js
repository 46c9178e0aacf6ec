import { readLog } from '../service/log.js';
import { MAX_EVENTS, toEvent } from './event-list.js';

const PAST_TICKS = 5000;

/** What is known of a mission, kept up to date by its events. Changes of nodes go straight to the tree. */
export class LiveMission {
  entries = new Map();
  events = [];
  #tree;
  #heard = [];

  constructor(mission, tree) {
    this.#tree = tree;
    this.#take(mission);
  }

  apply(type, data) {
    if (type === 'snapshot') {
      this.#tree.nodes.forEach(node => this.#setStatus({ id: node.id, status: 'IDLE' }));
      data.nodes.forEach(change => this.#setStatus(change));
      this.#take(data);
    } else if (type === 'nodes') {
      data.changes.forEach(change => this.#setStatus(change));
    } else if (type === 'blackboard') {
      Object.entries(data.entries).forEach(([key, json]) =>
        json === null ? this.entries.delete(key) : this.entries.set(key, json),
      );
    } else if (type === 'action') {
      this.#tree.update(data.nodeId, { progress: data.progress, ...(data.message && { message: data.message }) });
      this.#hear({ ...data, type, action: data.type, at: Date.now() });
    } else if (type === 'state') {
      if (data.state !== this.mission.state || data.waitingFor !== this.mission.waitingFor) {
        this.#hear({ type, state: data.state, waitingFor: data.waitingFor, at: Date.now() });
      }
      Object.assign(this.mission, data);
    }
  }

  /** Takes from a fresh view of the mission what its events do not carry. */
  supplement({ questions, commands }) {
    this.mission.questions = questions;
    commands.forEach(command => this.#hear({ type: 'command', ...command }));
  }

  /** Fills in from the log what happened before the last snapshot. */
  async loadPast(signal) {
    const { id, ticks } = this.mission;
    this.#heard = [];
    const lines = await readLog(
      id,
      { fromTick: Math.max(0, ticks - PAST_TICKS), types: 'action,state,command' },
      signal,
    );
    this.events = lines
      .map(toEvent)
      .filter(event => event)
      .slice(-MAX_EVENTS);
    // A state has no id by which to know it again, so the log's last one stands for the same one heard meanwhile.
    const lastState = this.events.findLast(event => event.isState);
    this.#heard
      .filter(event => !event.isState || event.text !== lastState?.text || event.detail !== lastState.detail)
      .forEach(event => this.#list(event));
  }

  #take(mission) {
    this.mission = mission;
    this.entries = new Map(Object.entries(mission.blackboard));
    mission.actions.forEach(({ nodeId, progress }) => this.#tree.update(nodeId, { progress }));
  }

  #setStatus({ id, status, lastResult }) {
    this.#tree.update(id, { status, lastResult });
  }

  #hear(line) {
    const event = toEvent(line);
    if (event) {
      this.#heard = [...this.#heard.slice(-MAX_EVENTS), event];
      this.#list(event);
    }
  }

  #list(event) {
    if (!this.events.some(({ key }) => key === event.key)) {
      this.events = [...this.events, event].sort((a, b) => a.at - b.at).slice(-MAX_EVENTS);
    }
  }
}
