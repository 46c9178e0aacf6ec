package dev.sortie.robot.session;

import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import java.time.Duration;

/** What a {@link RobotAdapter} has stated about one robot. It is asked once, whenever the robot's settings change. */
record AdapterTraits(long silenceMillis, long cancelMillis, int concurrency, boolean remembersStarts) {
    static AdapterTraits of(RobotAdapter adapter, RobotSpec robot, RobotTimeouts timeouts) {
        try {
            return new AdapterTraits(
                    adapter.silence(robot).toMillis(),
                    adapter.cancelTime(robot, Duration.ofMillis(timeouts.cancelMillis()))
                            .toMillis(),
                    Math.max(1, adapter.concurrency(robot)),
                    adapter.remembersStarts(robot));
        } catch (RuntimeException | LinkageError e) {
            // An adapter's fault must not keep the robot's shard from loading, so the cautious answers stand in.
            return new AdapterTraits(Connection.SILENCE.toMillis(), timeouts.cancelMillis(), 1, false);
        }
    }

    long firstReportMillis() {
        return silenceMillis + Connection.DEADLINE.minus(Connection.SILENCE).toMillis();
    }
}
