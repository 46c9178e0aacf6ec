import { isFinal } from '../lib/status.js';

/** The waits during which an action that the tree has asked for is not sent. */
const HOLDS_STARTS = ['store', 'link', 'cancel'];
const ENDED_QUESTIONS_KEPT = 100;

/** What is known of a mission, kept up to date by its events. Changes of nodes go straight to the tree. */
export class LiveMission {
  entries = new Map();
  #known;
  #waitsForStore = false;
  #tree;
  /** By node, for a tree that is drawn anew. */
  #statuses = new Map();
  #standing = [];
  /** A reading that was under way when a question ended must not bring it back. */
  #endedQuestions = [];

  constructor(mission, tree) {
    this.#tree = tree;
    this.#take(mission);
  }

  /** @returns {import('../service/types.js').Mission} */
  get mission() {
    const known = this.#known;
    if (isFinal(known.state)) {
      return { ...known, questions: [], actions: [] };
    }
    return {
      ...known,
      ...(this.#waitsForStore && { waitingFor: 'store', waitingReason: undefined }),
      questions: known.questions.filter(({ id }) => !this.#endedQuestions.includes(id)),
    };
  }

  apply(type, data) {
    if (type === 'snapshot') {
      this.#tree.nodes.forEach(node => this.#tree.update(node.id, { status: 'IDLE', lastResult: undefined }));
      this.#statuses.clear();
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
      if (data.phase === 'ended' && data.type === 'AskOperator') {
        this.#endedQuestions = [...this.#endedQuestions.slice(-ENDED_QUESTIONS_KEPT), data.id];
      }
    } else if (type === 'state') {
      // A summary leaves out the fields that have no value, so it replaces the last one whole.
      this.#known = { ...data, ...detailsOf(this.#known) };
      this.#markStanding();
    }
  }

  /** Takes from a fresh view of the mission what its events do not carry. A wait for the store is never an event. */
  supplement(fresh) {
    Object.assign(this.#known, detailsOf(fresh));
    this.#waitsForStore = fresh.waitingFor === 'store';
    this.#markStanding();
  }

  /** Draws the tree that the mission has been given in place of its own. */
  replaceTree(nodes) {
    const idle = { status: 'IDLE', lastResult: undefined };
    this.#tree.setNodes(nodes.map(node => ({ ...node, ...(this.#statuses.get(node.id) ?? idle) })));
    this.#markStanding();
  }

  #take(mission) {
    this.#known = { ...mission, waitingFor: mission.waitingFor === 'store' ? null : mission.waitingFor };
    this.entries = new Map(Object.entries(mission.blackboard ?? {}));
    mission.actions.forEach(({ nodeId, progress }) => this.#tree.update(nodeId, { progress }));
    this.supplement(mission);
  }

  #setStatus({ id, status, lastResult }) {
    this.#statuses.set(id, { status, lastResult });
    this.#tree.update(id, { status, lastResult });
  }

  /** To the tree an action runs also while it is held back or paused. The picture tells these apart. */
  #markStanding() {
    const { actions, waitingFor } = this.mission;
    const stills = { SUSPENDED: 'PAUSED', STARTING: HOLDS_STARTS.includes(waitingFor) && 'QUEUED' };
    this.#standing.forEach(({ nodeId }) => this.#tree.update(nodeId, { still: undefined }));
    this.#standing = actions.filter(({ state }) => stills[state]);
    this.#standing.forEach(({ nodeId, state }) => this.#tree.update(nodeId, { still: stills[state] }));
  }
}

function detailsOf({ paused, ticks, actions, questions, commands }) {
  return { paused, ticks, actions, questions, commands };
}
