package dev.sortie.adapter.vda5050;

import dev.sortie.adapter.net.Failures;
import dev.sortie.adapter.vda5050.mqtt.SharedBroker;
import dev.sortie.layout.Lenient;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Start;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a {@link Vehicle} on its own network loop to the broker's connection, which may live on another. */
final class VehicleLink implements Connection, SharedBroker.Subscriber {
    static final List<String> TOPICS = List.of(Vehicle.STATE, Vehicle.CONNECTION, Vehicle.FACTSHEET);

    private static final Logger LOG = LoggerFactory.getLogger(VehicleLink.class);
    private static final int MAX_WAITING_CHARACTERS = 4 * MAX_REPORT_BYTES;
    private static final int LEAST_CHARACTERS = 1024;

    /** What is kept of a message up to this size is part of what every robot counts as. */
    private static final int SMALL_CHARACTERS = 4096;

    /** Less than one part in this many is kept of a parsed message. */
    private static final int KEPT_OF_PARSED = 5;

    private final VehicleProfile profile;
    private final Planner planner;
    private final SharedBroker broker;
    private final EventLoop loop;
    private final Listener listener;
    private final Supplier<@Nullable String> claim;
    private final Map<String, Reservation> memory;
    private final AtomicInteger waiting = new AtomicInteger();
    private @Nullable Vehicle vehicle;
    private @Nullable ScheduledFuture<?> ticks;
    private boolean claimed;
    private volatile boolean closed;

    /** {@code claim} is asked at the first heartbeat, which a mere probe never sends, and may give a reason to end the link. */
    VehicleLink(
            VehicleProfile profile,
            Planner planner,
            SharedBroker broker,
            EventLoop loop,
            MemoryBudget budget,
            Supplier<@Nullable String> claim,
            Listener listener) {
        this.profile = profile;
        this.planner = planner;
        this.broker = broker;
        this.loop = loop;
        this.claim = claim;
        this.listener = listener;
        memory = TOPICS.stream()
                .collect(Collectors.toMap(topic -> topic, topic -> budget.reserve(MemoryBudget.Use.ROBOTS)));
    }

    @Override
    public String topicRoot() {
        return profile.settings.topicRoot();
    }

    @Override
    public void subscribed() {
        execute(() -> {
            Vehicle.Surroundings around = new Vehicle.Surroundings(
                    this::execute,
                    () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()),
                    broker::publish,
                    broker::knownVehicles);
            Vehicle made = new Vehicle(profile, planner, around, listener);
            vehicle = made;
            ticks = loop.scheduleWithFixedDelay(
                    () -> guarded(made::tick), Vehicle.TICK_MILLIS, Vehicle.TICK_MILLIS, TimeUnit.MILLISECONDS);
        });
    }

    @Override
    public void received(String topic, String payload, boolean retained) {
        int cost = Math.max(payload.length(), LEAST_CHARACTERS);
        if (waiting.get() > MAX_WAITING_CHARACTERS) {
            return;
        }
        if (waiting.addAndGet(cost) > MAX_WAITING_CHARACTERS) {
            lost("the vehicle sends faster than its messages can be read");
        }
        execute(() -> {
            waiting.addAndGet(-cost);
            long parsed = payload.length() > SMALL_CHARACTERS ? Lenient.heapToParse(payload) : 0;
            count(topic, parsed);
            if (vehicle != null) {
                vehicle.received(topic, payload, retained);
            }
            count(topic, parsed / KEPT_OF_PARSED);
        });
    }

    @Override
    public void lost(String reason) {
        execute(() -> end(reason));
    }

    @Override
    public CompletionStage<Answer> start(Start start) {
        return vehicle == null ? notConnected() : vehicle.start(start);
    }

    @Override
    public CompletionStage<Answer> cancel(String actionId) {
        return vehicle == null ? notConnected() : vehicle.cancel(actionId);
    }

    @Override
    public void proceed(String actionId) {
        Optional.ofNullable(vehicle).ifPresent(open -> open.proceed(actionId));
    }

    @Override
    public void heartbeat() {
        if (!claimed) {
            claimed = true;
            Optional.ofNullable(claim.get()).ifPresent(this::end);
        }
        Optional.ofNullable(vehicle).ifPresent(Vehicle::heartbeat);
    }

    @Override
    public void close() {
        closed = true;
        Optional.ofNullable(vehicle).ifPresent(Vehicle::close);
        Optional.ofNullable(ticks).ifPresent(timer -> timer.cancel(false));
        memory.values().forEach(Reservation::close);
        broker.leave(this);
    }

    private void count(String topic, long bytes) {
        Reservation held = memory.get(topic);
        if (held != null && held.bytes() != bytes) {
            held.resize(bytes);
        }
    }

    private void execute(Runnable task) {
        loop.execute(() -> guarded(task));
    }

    /** One vehicle's fault costs its own link, and not the broker's connection. */
    private void guarded(Runnable task) {
        try {
            if (!closed) {
                task.run();
            }
        } catch (NoRoom e) {
            end("the memory for robots has no room for the vehicle's messages");
        } catch (RuntimeException e) {
            LOG.debug("A vehicle's message could not be handled", e);
            end(Failures.unreadableReport(Failures.describe(e)));
        }
    }

    private void end(String reason) {
        if (vehicle != null) {
            vehicle.end(reason);
        } else {
            listener.closed(reason);
        }
        close();
    }

    private static CompletionStage<Answer> notConnected() {
        return CompletableFuture.completedFuture(Vehicle.NOT_CONNECTED);
    }
}
