package dev.sortie.store;

/**
 * The right to write a shard's robots and missions, until it is acquired again.
 *
 * @param epoch higher than that of every earlier lease, and at least the wall clock's seconds, so that robots also
 *     accept a service whose store was wiped or restored
 * @param acquiredAt the wall clock in milliseconds
 * @param downtime for how many milliseconds, in all, the shard has had no owner
 */
public record Lease(int shard, long epoch, long acquiredAt, long downtime) {}
