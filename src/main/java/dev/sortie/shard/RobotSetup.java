package dev.sortie.shard;

import dev.sortie.robot.RobotSpec;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * What the shards need to reach robots.
 *
 * @param configured these are not stored, and take the place of stored ones with the same ids
 * @param jitter for the pauses between attempts to connect; safe for several threads
 */
public record RobotSetup(
        Adapters adapters,
        List<RobotSpec> configured,
        RandomGenerator jitter,
        HoldPolicy holds,
        RobotDirectory directory) {
    public RobotSetup(Adapters adapters, List<RobotSpec> configured, RandomGenerator jitter, HoldPolicy holds) {
        this(adapters, configured, jitter, holds, new RobotDirectory());
    }
}
