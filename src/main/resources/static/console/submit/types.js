// @ts-check
// The API's objects about trees, as far as the console reads them.

/**
 * @typedef {{ severity: string, code: string, file: string, line: number, node: string, message: string }} Diagnostic
 */

/** @typedef {{ name: string, type: string, default: string | null, required: boolean, description: string }} Input */

/** @typedef {{ id: string, description: string, inputs: Input[] }} MainTree */

/** @typedef {{ id: number, name: string, file: string, line: number }} TreeNode */

/**
 * @typedef {object} Validation
 * @property {boolean} valid
 * @property {Diagnostic[]} diagnostics
 * @property {{ nodes: number, depth: number }} [shape]
 * @property {TreeNode[]} nodes
 * @property {MainTree[]} mainTrees
 */

/** @typedef {{ version: number, createdAt: string, createdBy: string }} Version */

/** @typedef {{ files: Record<string, string>, mainFile?: string, mainTree?: string }} Sources */

/** @typedef {Version & Sources & { name: string }} LibraryEntry */

/** @typedef {{ nodeId: number, node: string, file: string, line: number }} NodePlace */

/**
 * @typedef {object} Simulation
 * @property {string} status
 * @property {number} ticks
 * @property {number} starts
 * @property {Record<string, unknown>} blackboard
 * @property {Command[]} [commands]
 * @property {import('../service/types.js').Failure} [error]
 * @property {import('../service/types.js').Failure} [failure]
 * @property {Diagnostic[]} diagnostics
 * @property {NodePlace[]} unscripted
 */

/** @typedef {{ tick: number, start?: string, halt?: string, inputs?: Record<string, unknown> }} Command */

/**
 * @typedef {object} Exploration
 * @property {'holds' | 'broken' | 'unknown'} verdict
 * @property {string} message
 * @property {number} states
 * @property {Body} [scenario]
 * @property {Command[]} [commands]
 * @property {NodePlace[]} [neverRuns]
 * @property {{ running: NodePlace[], scenario: Body }} [neverEnds]
 * @property {Diagnostic[]} diagnostics
 */

/** @typedef {Record<string, any>} Body The JSON of a request. */

export {};
