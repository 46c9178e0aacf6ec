package dev.sortie.schedule;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Loop;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.model.Hold;
import dev.sortie.store.Change;
import dev.sortie.store.Journal;
import dev.sortie.store.MissionStore;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The schedules of one shard. Belongs to the shard's loop. */
public final class ShardSchedules {
    public static final int MAX_SCHEDULES = 250;

    /** What a schedule's submission is refused with if its robot is held after a failure or an outage. */
    public static final String ROBOT_HELD =
            "The robot is held after a failure or an outage, and takes no scheduled mission until it is resumed.";

    static final Logger LOG = LoggerFactory.getLogger(ShardSchedules.class);

    /** Its objects and its parsed cron expression. */
    private static final int BYTES_OF_A_SCHEDULE = 2000;

    /**
     * Commits under the shard's lease, however long that takes, and then runs {@code then} if the shard is still owned.
     */
    public interface Committer {
        CompletableFuture<@Nullable Void> commit(List<Change> changes, Runnable then);
    }

    /** {@code state} is on disk. */
    public record Put(ScheduleState state, boolean created) {}

    final Loop loop;
    final Journal journal;
    final Committer committer;

    private final Function<String, @Nullable Hold> holdOn;
    private final ScheduleSetup setup;
    private final Reservation memory;
    private final Map<String, Schedule> schedules = new HashMap<>();

    /** They never fire, but can be replaced and deleted. */
    private final Set<String> unreadable = new HashSet<>();

    /** {@code holdOn} gives the hold that keeps the schedule of a name from firing, or null. */
    public ShardSchedules(
            Loop loop,
            Journal journal,
            Committer committer,
            Function<String, @Nullable Hold> holdOn,
            ScheduleSetup setup,
            MemoryBudget budget) {
        this.holdOn = holdOn;
        this.loop = loop;
        this.journal = journal;
        this.committer = committer;
        this.setup = setup;
        memory = budget.reserve(MemoryBudget.Use.MISSIONS);
    }

    /**
     * {@code stale} says that no time before now may fire. That is committed before the outage is marked as handled.
     */
    public void restore(Map<String, String> stored, boolean stale) {
        stored.forEach((name, json) -> {
            try {
                ScheduleState state = Json.read(json, ScheduleState.class);
                Schedule schedule = add(stale ? state.staleBefore(now()) : state);
                if (stale) {
                    var unused = committer.commit(changes(schedule.state(), List.of()), () -> {});
                }
            } catch (RuntimeException e) {
                unreadable.add(name);
                LOG.error(
                        "Schedule {} cannot be read, and does not fire until it is put again: {}", name, e.toString());
            }
        });
    }

    /** The definition must have been checked. A schedule that is replaced keeps its runs. */
    public CompletableFuture<Put> put(ScheduleDefinition definition, String mission) {
        journal.requireHealthy();
        String name = definition.name();
        Schedule schedule = schedules.get(name);
        boolean created = schedule == null;
        if (schedule == null) {
            requireRoom();
            unreadable.remove(name);
            schedule = add(ScheduleState.of(definition, now()));
        } else {
            schedule.redefine(definition);
        }
        ScheduleState state = schedule.state();
        return committer
                .commit(
                        List.of(new Change.PutSchedule(name, Json.write(state), mission), event(name, null, false)),
                        () -> {})
                .thenApply(unused -> new Put(state, created));
    }

    /** Completes once it is gone from the disk, and no submission of it is under way. Its missions go on. */
    public CompletableFuture<Boolean> delete(String name) {
        journal.requireHealthy();
        Schedule schedule = schedules.remove(name);
        if (schedule == null && !unreadable.remove(name)) {
            throw ScheduleDefinition.noSchedule(name);
        }
        CompletableFuture<?> quiet = schedule == null ? CompletableFuture.completedFuture(true) : drop(schedule);
        return committer
                .commit(List.of(new Change.DeleteSchedule(name), event(name, null, true)), () -> {})
                .thenCompose(unused -> quiet)
                .thenApply(unused -> true);
    }

    /** The holds that keep a schedule here from firing. */
    public Stream<Hold> holds() {
        return schedules.keySet().stream()
                .flatMap(name -> Stream.ofNullable(holdOn.apply(name)))
                .distinct();
    }

    public void close() {
        schedules.values().forEach(schedule -> {
            var unused = drop(schedule);
        });
        schedules.clear();
        memory.close();
    }

    /** The skip of this time if the schedule is held, and otherwise null. */
    @Nullable
    ScheduleRun skipIfHeld(String name, Instant time) {
        Hold hold = holdOn.apply(name);
        return hold == null
                ? null
                : ScheduleRun.skip(
                        time,
                        ScheduleRun.SkipReason.HOLD,
                        hold.reason() + " Check the schedule and its robots, then POST /fleet/resume.");
    }

    Instant now() {
        return Instant.ofEpochMilli(loop.time().wallMillis());
    }

    void resized(long bytes) {
        memory.force(memory.bytes() + bytes);
    }

    void report(String name, ScheduleRun run) {
        setup.observer().decided(run, Duration.between(run.time(), now()).toMillis());
        if (run.skipped() != null) {
            LOG.atLevel(run.skipped() == ScheduleRun.SkipReason.UNFINISHED ? Level.INFO : Level.WARN)
                    .log(
                            "Schedule {} skipped {}{}: {}",
                            name,
                            run.time(),
                            run.until() == null ? "" : " to " + run.until(),
                            StringUtils.normalizeSpace(run.detail()));
        }
    }

    static List<Change> changes(ScheduleState state, List<ScheduleRun> decided) {
        String name = state.definition().name();
        return Stream.concat(
                        Stream.of(new Change.PutSchedule(name, Json.write(state), null)),
                        decided.stream().map(run -> event(name, run, false)))
                .toList();
    }

    private static Change event(String name, @Nullable ScheduleRun run, boolean deleted) {
        return new Change.Announce("schedule", null, Json.write(new ScheduleChange(name, run, deleted)));
    }

    private void requireRoom() {
        if (schedules.size() >= MAX_SCHEDULES) {
            throw Refusal.conflict("There are too many schedules. The limit is " + MAX_SCHEDULES + " in each of "
                    + MissionStore.SHARDS + " shards, into which their names fall.");
        }
        try {
            // This only checks that there is room. add() counts the schedule.
            memory.add(BYTES_OF_A_SCHEDULE);
            resized(-BYTES_OF_A_SCHEDULE);
        } catch (NoRoom e) {
            throw Refusal.of(e);
        }
    }

    private Schedule add(ScheduleState state) {
        Schedule schedule = new Schedule(this, setup, state);
        schedules.put(state.definition().name(), schedule);
        resized(BYTES_OF_A_SCHEDULE + HeapSize.of(state));
        setup.observer().owned(1);
        return schedule;
    }

    private CompletableFuture<?> drop(Schedule schedule) {
        resized(-BYTES_OF_A_SCHEDULE - HeapSize.of(schedule.state()));
        setup.observer().owned(-1);
        return schedule.stop();
    }
}
