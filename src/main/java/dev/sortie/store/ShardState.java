package dev.sortie.store;

import java.util.List;

/**
 * What a shard's new owner must know before it moves a robot.
 *
 * @param outageMillis the longest time without an owner that has not been dealt with
 * @param restored whether the store was marked as a restored backup
 * @param fleetHolds what each shard has stored of them, since a hold that has reached only some of them is meant for all
 */
public record ShardState(long outageMillis, boolean restored, List<String> fleetHolds) {}
