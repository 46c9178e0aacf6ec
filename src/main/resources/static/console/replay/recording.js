import { toEvents } from '../mission/event-list.js';

/** What the log says within this time belongs to one step, unless it is of another tick. */
const STEP_MILLIS = 20;
const TELEMETRY = -1;

/** A mission's log as steps that can be gone through in both directions. Step 0 is before anything has happened. */
export class Recording {
  steps = [];
  events;
  actions = [];
  place = 0;
  /** The last line, if the log ends before the mission did. */
  truncation = null;
  /** The lines that say what the record no longer has. */
  losses = [];
  /** Whether it is a simulation's, whose wall clock begins at 0. */
  isVirtual;
  hasTelemetry;
  /** Maps by scope: 0 for the main tree's entries, a subtree's id for its own, and -1 for telemetry. */
  #scopes = new Map();
  #nodes = new Map();

  constructor(lines) {
    const open = new Map();
    this.isVirtual = lines[0].by === undefined;
    this.hasTelemetry = lines.some(line => line.type === 'telemetry');
    this.#addStep({ at: (lines[1] ?? lines[0]).at, tick: lines[1]?.tick ?? 0 });
    this.events = toEvents(lines).filter(event => event.line > 0);
    let happened = 0;
    for (let index = 1; index < lines.length; index++) {
      const line = lines[index];
      const step = this.#stepFor(line);
      this.#record(line, step);
      happened += this.events[happened]?.line === index ? 1 : 0;
      step.events = happened;
      if (line.phase === 'started') {
        open.set(line.id, { ...line, from: step.at, step: this.steps.length - 1, state: 'RUNNING' });
        this.actions.push(open.get(line.id));
      } else if (line.phase === 'ended' && open.has(line.id)) {
        Object.assign(open.get(line.id), { to: step.at, state: line.state });
      } else if (line.type === 'truncated') {
        this.truncation = line;
      } else if (line.type === 'lost') {
        this.losses.push(line);
      }
    }
    this.place = this.steps.length - 1;
    this.seek(0);
  }

  get step() {
    return this.steps[this.place];
  }

  /** The entries of the main tree, whose id is 0, and of its subtrees. */
  get blackboards() {
    const scopes = [...this.#scopes].filter(([id]) => id !== TELEMETRY);
    return scopes.map(([id, entries]) => ({ id, entries })).sort((a, b) => a.id - b.id);
  }

  get telemetry() {
    return this.#scope(TELEMETRY);
  }

  /** A node's status, last result and message at the present step. */
  node(id) {
    return this.#nodes.get(id) ?? { status: 'IDLE', lastResult: undefined, message: undefined };
  }

  /** The value of an entry, or of a field of one. */
  read({ scope, key }) {
    const entries = this.#scope(scope);
    const [holder, ...fields] = key.split('.');
    return entries.get(key) ?? fields.reduce((value, field) => value?.[field], entries.get(holder));
  }

  /** Goes to a step, and returns the ids of the nodes that changed on the way. */
  seek(wanted) {
    const target = Math.max(0, Math.min(this.steps.length - 1, wanted));
    const changed = new Set();
    const set = (map, key, value) => {
      put(map, key, value);
      if (map === this.#nodes) {
        changed.add(key);
      }
    };
    while (this.place < target) {
      this.steps[++this.place].changes.forEach(({ map, key, after }) => set(map, key, after));
    }
    while (this.place > target) {
      this.steps[this.place--].changes.toReversed().forEach(({ map, key, before }) => set(map, key, before));
    }
    return changed;
  }

  #stepFor(line) {
    const last = this.steps.at(-1);
    const at = Date.parse(line.at);
    // Telemetry that moved nothing is no step of its own.
    const isNew =
      this.steps.length === 1 ||
      (last.isWorthShowing && (at - last.at > STEP_MILLIS || (line.tick !== last.tick && last.hasMoves)));
    const step = isNew ? this.#addStep(line) : last;
    step.at = step.isWorthShowing ? step.at : at;
    step.tick = line.tick;
    step.isWorthShowing ||= line.type !== 'telemetry';
    step.hasMoves ||= line.type === 'node' || line.type === 'blackboard';
    return step;
  }

  #addStep({ at, tick }) {
    this.steps.push({ at: Date.parse(at), tick, changes: [], events: 0 });
    return this.steps.at(-1);
  }

  #record(line, step) {
    const change = (map, key, after) => {
      step.changes.push({ map, key, before: map.get(key), after });
      put(map, key, after);
    };
    if (line.type === 'node') {
      change(this.#nodes, line.nodeId, moved(this.node(line.nodeId), line));
    } else if (line.type === 'blackboard' || line.type === 'telemetry') {
      const entries = this.#scope(line.type === 'telemetry' ? TELEMETRY : (line.subtree ?? 0));
      Object.entries(line.entries ?? line.values).forEach(([key, value]) => change(entries, key, value));
    }
  }

  #scope(id) {
    if (!this.#scopes.has(id)) {
      this.#scopes.set(id, new Map());
    }
    return this.#scopes.get(id);
  }
}

function put(map, key, value) {
  if (value === undefined || value === null) {
    map.delete(key);
  } else {
    map.set(key, value);
  }
}

function moved(node, { previous, status, halted, message }) {
  if (status === 'IDLE' || status === 'SKIPPED') {
    return { ...node, status: 'IDLE', lastResult: halted ? 'HALTED' : status === 'IDLE' ? previous : status };
  }
  return { status, lastResult: undefined, message };
}
