// @ts-check
// The API's objects, as far as the console reads them. Times are RFC 3339 texts.

/** @typedef {'QUEUED' | 'RUNNING' | 'PAUSED' | 'CANCELING' | 'SUCCEEDED' | 'FAILED' | 'CANCELED'} MissionState */

/** @typedef {{ name: string, version: number }} LibraryTree */

/** @typedef {{ labels?: Record<string, string>, when?: string, prefer?: string }} Pool */

/**
 * @typedef {object} Failure
 * @property {string} kind
 * @property {string} message
 * @property {string | null} [node]
 * @property {number | null} [nodeId]
 * @property {string | null} [file]
 * @property {number | null} [line]
 */

/**
 * A mission in a list or an event.
 * @typedef {object} MissionSummary
 * @property {string} id
 * @property {string} name
 * @property {string | null} robot
 * @property {Pool} [pool]
 * @property {Record<string, string>} labels
 * @property {boolean} idle
 * @property {MissionState} state
 * @property {string | null} waitingFor
 * @property {string} [waitingReason]
 * @property {Failure | null} error
 * @property {number} tickPeriodMs
 * @property {number} priority
 * @property {boolean} preempt
 * @property {number | null} timeoutMs
 * @property {'ask' | 'resume' | 'cancel'} onPreempt
 * @property {string} [startBy]
 * @property {boolean} overrideHold
 * @property {string} [retryOf]
 * @property {LibraryTree} [libraryTree]
 * @property {LibraryTree[]} libraryTrees
 * @property {string} createdBy
 * @property {string} createdAt
 * @property {string | null} startedAt
 * @property {string | null} endedAt
 */

/** @typedef {{ id: string, nodeId: number, node: string, question: string, options: string[] }} Question */

/**
 * An action that is not over.
 * @typedef {object} Activity
 * @property {string} id
 * @property {number} nodeId
 * @property {string} node
 * @property {string} type
 * @property {Record<string, unknown>} inputs
 * @property {string[]} staleInputs
 * @property {'STARTING' | 'RUNNING' | 'CANCELING' | 'SUSPENDED'} state
 * @property {number | null} progress
 * @property {string} message
 */

/**
 * @typedef {object} MissionDetails
 * @property {Record<string, unknown>} [blackboard]
 * @property {boolean} paused Whether it goes on only once it is resumed.
 * @property {number} ticks
 * @property {Activity[]} actions
 * @property {Question[]} questions
 * @property {{ command: string, by: string, at: string }[]} commands
 */

/** @typedef {MissionSummary & MissionDetails} Mission */

/** @typedef {{ items: MissionSummary[], next: string | null }} MissionPage */

/**
 * @typedef {object} Hold
 * @property {'operator' | 'fleet' | 'outage' | 'drain' | 'failure'} kind
 * @property {string} reason
 * @property {string} by
 * @property {string} at
 */

/**
 * @typedef {object} Robot
 * @property {string} id
 * @property {string} adapter
 * @property {string | null} url
 * @property {boolean} configured
 * @property {'ONLINE' | 'OFFLINE'} link
 * @property {string | null} linkError
 * @property {Record<string, any>} telemetry
 * @property {number | null} telemetryAgeMs
 * @property {string | null} mission
 * @property {Pick<MissionSummary, 'name' | 'state' | 'waitingFor'>} [currentMission]
 * @property {string[]} queue
 * @property {number} queueLength
 * @property {number} preemptedCount
 * @property {boolean} blocked
 * @property {string[]} unconfirmedCancels
 * @property {Hold | null} hold
 * @property {Hold[]} holds
 * @property {Record<string, string>} labels
 * @property {{ treeName: string, when?: string }} [idle]
 * @property {string} [idleError]
 * @property {string} [afterFailure]
 */

/** @typedef {{ mission: string, name: string, robot: string | null, since: string }} Claim */

/**
 * @typedef {object} Resource
 * @property {string} name
 * @property {number} capacity
 * @property {(Claim & { kept: boolean })[]} holders
 * @property {(Claim & { priority: number, resources: string[] })[]} waiting
 * @property {number} waitingCount
 */

/**
 * A group of `GET /stats`.
 * @typedef {object} OutcomeGroup
 * @property {string | null} key
 * @property {number} succeeded
 * @property {number} failed
 * @property {number} canceled
 * @property {number | null} medianMs
 * @property {number | null} p95Ms
 */

export {};
