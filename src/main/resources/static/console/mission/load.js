import { getPatiently } from '../service/api.js';
import { setTitle } from '../shell/route.js';

/** A mission and its nodes. One whose tree can no longer be loaded has no nodes, and a `treeProblem`. */
export async function loadMission(id, signal) {
  const read = path => getPatiently(path, signal);
  // In this order, a mission that is over never comes with nodes that still run.
  const mission = await read(`missions/${id}`);
  const tree = await read(`missions/${id}/tree`).catch(error => ({ nodes: [], treeProblem: error.message }));
  signal.throwIfAborted();
  setTitle(mission.name);
  return { mission, ...tree };
}
