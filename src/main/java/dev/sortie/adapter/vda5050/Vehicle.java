package dev.sortie.adapter.vda5050;

import static java.util.Objects.requireNonNull;

import dev.sortie.layout.Lenient;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.Start;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes a vehicle's messages look like a robot's, over one connection. It lives on one loop, and does no I/O itself. */
final class Vehicle implements Connection, VehicleActions.Host {
    static final String STATE = "state";
    static final String CONNECTION = "connection";
    static final String FACTSHEET = "factsheet";
    static final long TICK_MILLIS = 250;
    static final Answer NOT_CONNECTED = Answer.retry("the vehicle is not connected");

    /** No more of a route is released unless Sortie's last heartbeat is at most this old. */
    private static final long HEARTBEAT_MILLIS = 2000;

    /** Another replica may take the vehicle over after a little longer than this without a sign of life from this one. */
    private static final long STALL_MILLIS = 3000;

    private static final long AGE_STEP_MILLIS = 1000;
    private static final int MOST_ENDED_INSTANT_ACTIONS = 10;
    private static final long CLEAR_MILLIS = 5000;

    /**
     * What a vehicle needs from outside.
     *
     * @param publish takes a topic and a message
     * @param knownVehicles gives the topic roots of the broker's vehicles
     */
    record Surroundings(
            Executor loop,
            LongSupplier clock,
            BiConsumer<String, String> publish,
            Supplier<CompletableFuture<List<String>>> knownVehicles) {}

    private final VehicleProfile profile;
    private final Listener listener;
    private final LongSupplier clock;
    private final Outbox outbox;
    private final VehicleActions actions;
    private final PollSchedule polls;
    private final VehicleTelemetry telemetry = new VehicleTelemetry();

    /** Null once the first report has been made. */
    private @Nullable Handshake handshake;

    private @Nullable VehicleState state;
    private int stateBytes;
    private long tickedAt;
    private long heartbeatAt;
    private boolean hasHeartbeats;
    private long agedAt;
    private long clearAt;
    private boolean closed;

    /** Make it once its topics are subscribed to. */
    Vehicle(VehicleProfile profile, Planner planner, Surroundings around, Listener listener) {
        this.profile = profile;
        this.listener = listener;
        clock = around.clock;
        outbox = new Outbox(profile, around.publish);
        Executor whileLive = task -> around.loop.execute(() -> {
            if (isLive()) {
                task.run();
            }
        });
        actions = new VehicleActions(profile, outbox, planner, whileLive, clock, this);
        polls = new PollSchedule(profile.settings.pollMillis());
        heartbeatAt = clock.getAsLong();
        tickedAt = heartbeatAt;
        clearAt = heartbeatAt;
        handshake = new Handshake(
                profile, outbox, planner, around.loop, around.knownVehicles, listener::delayed, heartbeatAt);
    }

    void received(String topic, String payload, boolean retained) {
        // A retained state may be of any age, and an empty message only clears a retained one.
        if (!isLive() || payload.isEmpty() || (retained && topic.equals(STATE))) {
            return;
        }
        JsonNode message;
        try {
            message = Lenient.parse(payload);
        } catch (IllegalArgumentException e) {
            if (topic.equals(STATE)) {
                end("the vehicle sent a state that is not JSON: " + e.getMessage());
            }
            return;
        }
        switch (topic) {
            case STATE -> stateReceived(VehicleState.read(message, clock.getAsLong()), payload.length());
            case FACTSHEET -> factsheetReceived(Factsheet.read(message, profile.settings), payload.length());
            case CONNECTION ->
                announced(Lenient.text(message, "connectionState").toUpperCase(Locale.ROOT), retained);
            default -> {}
        }
    }

    /** Call it every {@link #TICK_MILLIS}. */
    void tick() {
        if (!isLive()) {
            return;
        }
        long now = clock.getAsLong();
        tickedAt = now;
        if (handshake != null) {
            Optional.ofNullable(handshake.whyGivenUp(now)).ifPresent(this::end);
            changed();
            return;
        }
        if (outbox.unansweredMillis(now) >= SILENCE.toMillis()) {
            end("the vehicle did not answer a request for its state within " + SILENCE.toSeconds()
                    + " s; if it cannot, set the option pollMs to 0");
        } else if (now - state().receivedAt() >= VehicleSettings.SILENCE_MILLIS) {
            end("the vehicle sent no state for " + VehicleSettings.SILENCE_MILLIS / 1000 + " s");
        } else if (actions.isActive() || actions.awaitsState()) {
            changed();
        }
        if (!closed) {
            pollAndAge(now);
        }
    }

    @Override
    public CompletionStage<Answer> start(Start start) {
        return isUp() ? actions.start(start) : CompletableFuture.completedFuture(NOT_CONNECTED);
    }

    @Override
    public CompletionStage<Answer> cancel(String actionId) {
        Answer answer = isUp() ? actions.cancel(actionId) : NOT_CONNECTED;
        changed();
        return CompletableFuture.completedFuture(answer);
    }

    @Override
    public void proceed(String actionId) {
        actions.proceed(actionId);
    }

    @Override
    public void heartbeat() {
        if (isLive()) {
            heartbeatAt = clock.getAsLong();
            hasHeartbeats = true;
        }
    }

    @Override
    public void close() {
        closed = true;
        actions.close();
    }

    @Override
    public VehicleState state() {
        return requireNonNull(state);
    }

    @Override
    public void changed() {
        review(false);
    }

    void end(String reason) {
        if (!closed) {
            close();
            listener.closed(reason);
        }
    }

    private boolean isUp() {
        return handshake == null && isLive();
    }

    /**
     * Ends the connection if this process has stalled: the vehicle may be another replica's by now, and the messages that
     * have piled up would pass for new. Heartbeats count from the first on, as a mere probe sends none.
     */
    private boolean isLive() {
        long gap = clock.getAsLong() - (hasHeartbeats ? Math.min(tickedAt, heartbeatAt) : tickedAt);
        if (gap > STALL_MILLIS) {
            end("Sortie stalled for " + gap / 1000 + " s, so what it knows of the vehicle may be out of date");
        }
        return !closed;
    }

    private void stateReceived(@Nullable VehicleState next, int bytes) {
        if (next == null) {
            return;
        }
        state = next;
        stateBytes = bytes;
        outbox.stateArrived();
        polls.observe(next);
        review(true);
        // Version 3 lists every instant action until it is told to stop, and each request is one.
        if (isUp()
                && next.endedInstantActions() > MOST_ENDED_INSTANT_ACTIONS
                && next.isAutomatic()
                && !actions.hasInstantActions()
                && !actions.isSettling()
                && next.receivedAt() >= clearAt) {
            clearAt = next.receivedAt() + CLEAR_MILLIS;
            outbox.request("clearInstantActions");
        }
    }

    private void factsheetReceived(Factsheet factsheet, int bytes) {
        boolean differs = !factsheet.actions().equals(profile.factsheet().actions());
        profile.setFactsheet(factsheet);
        if (handshake != null) {
            changed();
        } else if (differs) {
            listener.report(new Report(factsheet.leaves(profile.settings), Map.of(), List.of(), null), bytes);
        }
    }

    private void announced(String connectionState, boolean retained) {
        boolean gone = !retained && !connectionState.isEmpty() && !connectionState.equals("ONLINE");
        if (handshake != null) {
            state = gone ? null : state;
            handshake.announced(connectionState, retained, clock.getAsLong());
        } else if (gone) {
            end(Handshake.offline(connectionState));
        }
    }

    private void review(boolean newState) {
        long now = clock.getAsLong();
        if (!isLive() || (handshake != null && !handshake.isComplete(state, now, this::changed))) {
            return;
        }
        boolean first = handshake != null;
        handshake = null;
        List<ActionStatus> statuses = actions.review(state(), first, now - heartbeatAt <= HEARTBEAT_MILLIS);
        if (first || newState || !statuses.isEmpty()) {
            agedAt = now;
            List<Report.Leaf> leaves = first ? profile.factsheet().leaves(profile.settings) : null;
            listener.report(new Report(leaves, telemetry.changes(state(), now), statuses, null), stateBytes);
        }
        if (actions.hasLostWork()) {
            // The next connection's first report lacks the action, which is how the protocol says this.
            end("the vehicle no longer shows its action; it may have restarted");
        }
    }

    private long pollMillis() {
        long poll = profile.settings.pollMillis();
        if (actions.awaitsState()) {
            return actions.isSettling() ? Math.min(poll, OrderStop.STANDSTILL_MILLIS) : poll;
        }
        return actions.isActive() ? polls.routineMillis(state()) : Outbox.NEVER;
    }

    private void pollAndAge(long now) {
        long age = now - state().receivedAt();
        if (age >= pollMillis() && outbox.mayPoll(state())) {
            outbox.poll(now);
        }
        if (now - agedAt >= AGE_STEP_MILLIS) {
            agedAt = now;
            listener.derived(telemetry.aged(age));
        }
    }
}
