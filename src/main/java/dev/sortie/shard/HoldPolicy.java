package dev.sortie.shard;

/**
 * When Sortie holds robots by itself.
 *
 * @param afterFailure whether a failed mission holds its robot's queue back, unless the robot says otherwise
 * @param resumeWithinMillis missions go on by themselves after an outage that is no longer than this
 */
public record HoldPolicy(boolean afterFailure, long resumeWithinMillis) {}
