// @ts-check

/** @import { Robot } from '../service/types.js' */

/** @typedef {{ x: number, y: number }} Spot in metres */

/**
 * The answer of `GET /layouts/NAME/plan`.
 * @typedef {object} Layout
 * @property {(Spot & { id: string, map: string })[]} nodes
 * @property {{ from: string, to: string, course: Spot[] }[]} edges
 * @property {{ id: string, nodes: string[] }[]} stations
 */

/**
 * The part of a layout that is on one map.
 * @typedef {{ nodes: Spot[], courses: Spot[][], stations: (Spot & { id: string })[] }} Floor
 */

/** @typedef {Spot & { robot: Robot, map: string, heading?: number }} Placed */

/** @type {Layout} */
export const NO_LAYOUT = { nodes: [], edges: [], stations: [] };

/**
 * Where a robot says that it is, or null. A pose may be wrapped as in a ROS message. `map` is empty if it names none.
 * @param {Robot} robot
 * @returns {Placed | null}
 */
export function placeOf(robot) {
  const pose = robot.telemetry.pose;
  const { x, y } = pose?.pose?.position ?? pose?.position ?? pose ?? {};
  if (!Number.isFinite(x) || !Number.isFinite(y)) {
    return null;
  }
  return { robot, x, y, map: String(pose.map ?? ''), heading: [pose.theta, pose.yaw].find(Number.isFinite) };
}

/**
 * An edge that leads to another map, as a lift's does, is on neither.
 * @param {Layout} layout
 * @param {string} map
 * @returns {Floor}
 */
export function floorOf(layout, map) {
  const nodes = new Map(layout.nodes.filter(node => node.map === map).map(node => [node.id, node]));
  return {
    nodes: [...nodes.values()],
    courses: layout.edges.flatMap(({ from, to, course }) => {
      const [start, end] = [nodes.get(from), nodes.get(to)];
      return start && end ? [course.length ? course : [start, end]] : [];
    }),
    stations: layout.stations.flatMap(({ id, nodes: served }) =>
      served.flatMap(node => nodes.get(node) ?? []).map(({ x, y }) => ({ id, x, y })),
    ),
  };
}
