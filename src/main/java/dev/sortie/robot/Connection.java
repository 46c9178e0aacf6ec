package dev.sortie.robot;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * One connection to a robot. Its methods are called on a tick loop and must not block. A command whose answer fails or
 * never comes counts as unanswered: it may or may not have arrived.
 */
public interface Connection {
    /** How long the answer to a command is waited for. An adapter gives the command up after this. */
    Duration DEADLINE = Duration.ofSeconds(5);

    /** How long a robot may send nothing, unless its adapter states another time. */
    Duration SILENCE = Duration.ofSeconds(3);

    /** The most bytes of one report. */
    int MAX_REPORT_BYTES = 1 << 20;

    /** Called from any thread, one call at a time. */
    interface Listener {
        /** {@code bytes} is the report's size on the wire. */
        void report(Report report, int bytes);

        /** A report has begun to arrive, and the adapter holds this many bytes of it. Lets those be counted. */
        default void receiving(int bytes) {}

        /**
         * Telemetry that the adapter has worked out by itself. Unlike a report, it does not show that the robot is
         * there.
         */
        default void derived(Map<String, Object> telemetry) {}

        /** Why there is no first report yet. The attempt goes on, and users are shown the reason meanwhile. */
        default void delayed(String reason) {}

        /** The connection failed or ended. Users are shown the reason, so it holds no secret. */
        void closed(String reason);
    }

    CompletionStage<Answer> start(Start start);

    CompletionStage<Answer> cancel(String actionId);

    /**
     * A mission still wants this action, which the first report showed as running. An adapter that hands the robot its
     * work piece by piece waits for this before it sends more.
     */
    default void proceed(String actionId) {}

    void heartbeat();

    /** Ends the connection, and nothing that the robot is doing. */
    void close();
}
