package dev.sortie.robot;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Carries the protocol's messages to one kind of robot. A plug-in adds one as a Spring bean or as a service in a jar.
 * Retries, reconnects, timeouts and the order of commands are not its concern.
 */
public interface RobotAdapter {
    /** The value of {@code adapter} that selects this one. */
    String name();

    /**
     * Refuses a robot that this adapter could never reach. Not called on a tick loop.
     *
     * @throws IllegalArgumentException with a message for the user, which holds no secret
     */
    default void check(RobotSpec robot) {}

    /**
     * Begins one attempt to connect, without blocking. The link is up once the listener has had a report, which must be
     * the robot's complete one.
     */
    Connection connect(RobotSpec robot, long epoch, Connection.Listener listener);

    /** Whether the robot dials in, so that an attempt waits for it as long as it takes. */
    default boolean waitsFor(RobotSpec robot) {
        return false;
    }

    /**
     * Where the robot is, so that Sortie can refuse a second id for the same machine. If this is not null, a robot is
     * also connected to once before it is added, to read its {@code bootId}.
     */
    default @Nullable RobotLocation location(RobotSpec robot) {
        return null;
    }

    /** How long the robot may send nothing before its link counts as lost. A first report may take 2 s longer. */
    default Duration silence(RobotSpec robot) {
        return Connection.SILENCE;
    }

    /** How long the robot may take to confirm a cancel. {@code usual} is the service's setting. */
    default Duration cancelTime(RobotSpec robot, Duration usual) {
        return usual;
    }

    /** How many actions the robot carries out at once. A further one waits until one of them has ended. */
    default int concurrency(RobotSpec robot) {
        return Integer.MAX_VALUE;
    }

    /**
     * Whether the robot remembers the ids that it has started. If not, a start that may have arrived is never sent over
     * a later connection, and its action fails unless the robot shows it. Within one connection the adapter must then
     * keep a repeated start from the robot.
     */
    default boolean remembersStarts(RobotSpec robot) {
        return true;
    }

    /**
     * Whether the robots live in this process. Leaves that they lack then succeed at once, and they restart with it.
     */
    default boolean isSimulated() {
        return false;
    }

    /** The robot was deleted, or has another owner now. Must not block. */
    default void forget(RobotSpec robot) {}
}
