package dev.sortie.schedule;

import dev.sortie.common.Futures;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Timer;
import dev.sortie.memory.HeapSize;
import dev.sortie.model.Submission;
import dev.sortie.store.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * One schedule on its shard's loop. A time is first committed as pending, under the shard's fence, then submitted under
 * the key {@code name@time}, and then committed as fired. An owner that finds a pending time submits it again, which
 * makes no second mission. To give up on one, it first closes the key, so a former owner cannot make the mission
 * either.
 */
final class Schedule {
    static final String PASSED_IN_OUTAGE = "The time passed while Sortie or its store was down, or before a restore.";

    private static final String PASSED_IN_OVERLOAD =
            "The time passed while an earlier one was being refused for overload.";
    private static final long RETRY_MILLIS = 500;

    /** The loop's clock does not follow when the wall clock is set, so a long wait is checked this often. */
    private static final long LONGEST_SLEEP_MILLIS = 10_000;

    private final ShardSchedules shard;
    private final ScheduleSetup setup;
    private final Timer timer;

    private ScheduleState state;
    private Timetable timetable;
    private @Nullable Instant next;

    /** A look at the store or a commit is under way, and the next step follows it. */
    private boolean busy;

    private boolean stopped;
    private CompletableFuture<?> submitting = CompletableFuture.completedFuture(true);

    /** Whether an earlier submission of the pending time may have made its mission, or yet may. */
    private boolean inDoubt;

    /** Why the pending time has not fired, as far as this process knows. */
    private @Nullable ScheduleRun obstacle;

    /**
     * The last time was held up by overload, so those that passed meanwhile are skipped for that, not for an outage.
     */
    private boolean overloaded;

    Schedule(ShardSchedules shard, ScheduleSetup setup, ScheduleState state) {
        this.shard = shard;
        this.setup = setup;
        this.state = state;
        timetable = state.definition().timetable();
        timer = Timer.of(shard.loop, this::step);
        inDoubt = state.pending() != null;
        timer.fireNext();
    }

    ScheduleState state() {
        return state;
    }

    /** The caller stores the new state. */
    void redefine(ScheduleDefinition definition) {
        timetable = definition.timetable();
        Instant pending = state.pending();
        if (pending != null && !definition.hasTimesOf(state.definition())) {
            obstacle = ScheduleRun.skip(
                    pending,
                    ScheduleRun.SkipReason.REFUSED,
                    "The schedule was given other times before this one had fired.");
        }
        set(state.redefined(definition, shard.now()));
        timer.fireNext();
    }

    /** Completes once no submission is under way any more. */
    CompletableFuture<?> stop() {
        stopped = true;
        timer.cancel();
        return submitting;
    }

    private void step() {
        if (busy || stopped) {
            return;
        }
        Instant now = shard.now();
        Instant pending = state.pending();
        next = next != null ? next : timetable.after(state.through());
        if (pending == null && (next == null || next.isAfter(now))) {
            overloaded = false;
            sleep(
                    next == null
                            ? LONGEST_SLEEP_MILLIS
                            : Duration.between(now, next).toMillis());
        } else if (!shard.journal.isHealthy()) {
            overloaded = false;
            sleep(RETRY_MILLIS);
        } else if (pending == null) {
            takeUpDueTimes(now);
        } else if (pending.isBefore(oldest(now))) {
            giveUp(
                    obstacle != null
                            ? obstacle
                            : ScheduleRun.skip(pending, ScheduleRun.SkipReason.OUTAGE, PASSED_IN_OUTAGE));
        } else {
            submit(pending);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Any change makes a new state.
    private void takeUpDueTimes(Instant now) {
        ScheduleState before = state;
        Timetable times = timetable;
        Instant oldest = oldest(now);
        String last = before.runs().lastMission();
        CompletableFuture<DueTimes> found =
                CompletableFuture.supplyAsync(() -> DueTimes.of(times, before.through(), oldest, now), setup.workers());
        CompletableFuture<Boolean> ended = last == null
                ? CompletableFuture.completedFuture(true)
                : setup.launcher().hasEnded(last);
        await(found.thenCombine(ended, Map::entry), this::retry, both -> {
            if (state != before) {
                step();
                return;
            }
            Instant latest = both.getKey().latest();
            ScheduleRun missed = both.getKey().missed();
            List<ScheduleRun> skips = new ArrayList<>();
            if (missed != null) {
                skips.add(overloaded ? missed.because(ScheduleRun.SkipReason.REFUSED, PASSED_IN_OVERLOAD) : missed);
            }
            overloaded = false;
            ScheduleRun held =
                    latest == null ? null : shard.skipIfHeld(state.definition().name(), latest);
            if (held != null) {
                skips.add(held);
                latest = null;
            } else if (latest != null && !both.getValue()) {
                skips.add(ScheduleRun.skip(
                        latest, ScheduleRun.SkipReason.UNFINISHED, "The mission " + last + " has not ended."));
                latest = null;
            }
            store(state.advanced(now, latest, skips), skips);
        });
    }

    private void submit(Instant time) {
        // A time that was pending in a backup is not stale if the clock has gone back since.
        ScheduleRun held = shard.skipIfHeld(state.definition().name(), time);
        if (held != null) {
            giveUp(held);
            return;
        }
        CompletableFuture<String> made = setup.launcher().submit(state.definition(), time);
        submitting = made.exceptionally(failure -> "");
        await(made, failure -> refused(time, failure), mission -> decide(ScheduleRun.fired(time, mission)));
    }

    private void refused(Instant time, Throwable failure) {
        Refusal refusal = failure instanceof Refusal known ? known : null;
        boolean isFinal =
                refusal != null && (refusal.kind() == Refusal.Kind.INVALID || refusal.kind() == Refusal.Kind.CONFLICT);
        ScheduleRun skip;
        if (refusal != null && (isFinal || refusal.kind() == Refusal.Kind.OVERLOADED)) {
            String message = String.valueOf(refusal.getMessage());
            skip = ScheduleRun.skip(
                    time,
                    message.equals(ShardSchedules.ROBOT_HELD)
                            ? ScheduleRun.SkipReason.HOLD
                            : ScheduleRun.SkipReason.REFUSED,
                    message);
        } else {
            skip = ScheduleRun.skip(time, ScheduleRun.SkipReason.OUTAGE, PASSED_IN_OUTAGE);
        }
        if (!isFinal) {
            inDoubt = true;
            overloaded = skip.skipped() == ScheduleRun.SkipReason.REFUSED;
            obstacle = skip;
            retry(failure);
        } else if (inDoubt) {
            giveUp(skip);
        } else {
            decide(skip);
        }
    }

    private void giveUp(ScheduleRun skip) {
        Submission.Key key = Submission.Key.ofSchedule(state.definition().name(), skip.time());
        obstacle = skip;
        commit(
                List.of(new Change.CloseKey(key.key())),
                () -> await(
                        setup.launcher().find(key),
                        this::retry,
                        made -> decide(made.map(mission -> ScheduleRun.fired(skip.time(), mission))
                                .orElse(skip))));
    }

    private void decide(ScheduleRun run) {
        inDoubt = false;
        obstacle = null;
        store(state.advanced(state.through(), null, List.of(run)), List.of(run));
    }

    private void store(ScheduleState changed, List<ScheduleRun> decided) {
        set(changed);
        commit(ShardSchedules.changes(changed, decided), () -> {
            decided.forEach(run -> shard.report(changed.definition().name(), run));
            step();
        });
    }

    private void set(ScheduleState changed) {
        shard.resized(HeapSize.of(changed) - HeapSize.of(state));
        state = changed;
        next = null;
    }

    private void commit(List<Change> changes, Runnable then) {
        busy = true;
        var unused = shard.committer.commit(changes, () -> resume(then));
    }

    private <T> void await(CompletableFuture<T> result, Consumer<Throwable> failed, Consumer<T> done) {
        busy = true;
        var unused = result.whenComplete((value, failure) -> shard.loop.execute(() -> resume(() -> {
            if (failure == null) {
                done.accept(value);
            } else {
                failed.accept(Futures.cause(failure));
            }
        })));
    }

    private void resume(Runnable then) {
        busy = false;
        if (!stopped) {
            // If the step throws, the timer tries again.
            sleep(RETRY_MILLIS);
            then.run();
        }
    }

    private void retry(Throwable failure) {
        ShardSchedules.LOG.debug(
                "Schedule {} tries again: {}", state.definition().name(), failure.toString());
        sleep(RETRY_MILLIS);
    }

    private void sleep(long millis) {
        timer.fireAt(shard.loop.now() + Math.max(1, Math.min(millis, LONGEST_SLEEP_MILLIS)));
    }

    /** The oldest time that may still fire. */
    private Instant oldest(Instant now) {
        return ObjectUtils.max(now.minusMillis(setup.lateMillis()), state.staleBefore());
    }
}
