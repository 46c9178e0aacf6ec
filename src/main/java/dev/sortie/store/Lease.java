package dev.sortie.store;

/**
 * The right to write a shard's robots and missions, until it is acquired again.
 *
 * @param epoch higher than that of every earlier lease, and at least the wall clock's seconds, so that robots also
 *     accept a service whose store was wiped or restored
 * @param generation counts the shard's leases from 0
 * @param previouslyAliveAt the wall time of the previous holder's last commit, or 0
 */
public record Lease(int shard, long epoch, long generation, long previouslyAliveAt) {}
