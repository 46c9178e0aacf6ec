package dev.sortie.mission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import dev.sortie.engine.Commands;
import dev.sortie.engine.Failure;
import dev.sortie.engine.TreeState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One mission's life cycle. {@link #update} draws the consequences whenever its {@link Standing} or its robot changes.
 * Belongs to its shard's loop.
 */
final class Mission {
    private static final Logger LOG = LoggerFactory.getLogger(Mission.class);
    private static final int COMMANDS_KEPT = 20;

    /** Each lease has this many event ids, so that they keep rising without being stored. */
    static final long EVENT_IDS_A_LEASE = 10_000_000_000L;

    final Shard shard;
    final @Nullable Lane lane;
    final String recipe;
    final Recorder recorder;
    final Saver saver;
    final Calls calls = new Calls(this);
    final TreeRun run;

    /** As it was last made known. */
    MissionSummary summary;

    @Nullable
    Watch watch;

    long lastEventId;

    /** What {@link Admission} holds against this mission. */
    long charged;

    private final Standing standing;

    /** The final summary, from when it is decided. It is made known once it is on disk. */
    private @Nullable MissionSummary last;

    /** False until the mission is in the store, and again once it has ended or left this process. */
    private boolean live;

    private List<MissionView.Given> commands;
    private final @Nullable TimeLimit timeout;
    private @Nullable TimeLimit linkWait;

    /** {@code unsaved} is how long the mission went on after its checkpoint. */
    Mission(
            Shard shard,
            @Nullable Lane lane,
            MissionSummary summary,
            String recipe,
            Checkpoint.Progress progress,
            long unsaved,
            Function<Commands, TreeState> tree,
            MissionWrite.@Nullable Birth birth) {
        this.shard = shard;
        this.lane = lane;
        this.summary = summary;
        this.recipe = recipe;
        standing = new Standing(summary, progress);
        commands = progress.commands();
        lastEventId = shard.lease.generation() * EVENT_IDS_A_LEASE;
        saver = new Saver(this, birth);
        recorder = new Recorder(this, progress.history());
        Long limit = summary.timeoutMs();
        timeout = limit == null
                ? null
                : new TimeLimit(
                        shard.worker.loop,
                        limit,
                        progress.active().after(unsaved),
                        () -> end(Ending.failed(
                                Failure.Kind.TIMEOUT, "The mission reached its timeout of " + limit + " ms.")));
        run = new TreeRun(
                this,
                tree.apply(calls),
                lane == null ? null : lane.session,
                progress,
                progress.time().after(unsaved));
    }

    String id() {
        return summary.id();
    }

    Worker worker() {
        return shard.worker;
    }

    Services services() {
        return shard.services;
    }

    long wallMillis() {
        return services().time().wallMillis();
    }

    boolean isStarted() {
        return standing.startedAt != null;
    }

    boolean isEnding() {
        return standing.ending != null;
    }

    boolean isFinishing() {
        return last != null;
    }

    /** The mission is in the store, and may act. */
    void goLive() {
        live = true;
        services().observer().missionMoved(null, summary.state());
    }

    void start() {
        standing.startedAt = Instant.ofEpochMilli(wallMillis());
        services()
                .observer()
                .leftQueue(Duration.between(summary.createdAt(), standing.startedAt)
                        .toMillis());
        update();
    }

    void setPreempted(boolean now) {
        if (standing.preempted != now && standing.ending == null) {
            standing.preempted = now;
            saver.request();
            update();
        }
    }

    void command(Command command, String by) {
        if (!standing.isChangedBy(command)) {
            return;
        }
        if (command == Command.RESUME) {
            services().journal().requireHealthy();
        }
        note(command.verb(), by);
        if (command == Command.CANCEL) {
            end(Ending.CANCELED);
        } else {
            standing.paused = command == Command.PAUSE;
            update();
        }
    }

    void write(Map<String, @Nullable Object> entries, String by) {
        requireInput();
        services().admission().requireRoomToWrite(Json.weight(entries));
        run.write(entries);
        note("write", by);
        if (watch != null) {
            watch.written();
        }
    }

    void answer(@Nullable String question, String answer, String by) {
        requireInput();
        calls.answer(question, answer);
        note("answer", by);
    }

    /** Halts the tree. The mission takes the final state once its actions have stopped. */
    void end(Ending how) {
        if (standing.ending == null) {
            standing.ending = how;
            run.haltTree();
            saver.request();
            if (watch != null) {
                watch.ticked();
            }
            update();
        }
    }

    /** Fails without waiting for the robot any longer. */
    void giveUp(Failure fault) {
        standing.ending = standing.ending == null ? Ending.failed(fault) : standing.ending.spoiledBy(fault);
        run.haltTree();
        calls.abandon();
        update();
    }

    void ticked() {
        if (watch != null) {
            watch.ticked();
        }
        offerStarts();
    }

    /** Brings clocks, actions and what is known of the mission in line with its facts. */
    void update() {
        if (!live || last != null) {
            return;
        }
        boolean running = standing.isRunning();
        boolean linked = lane == null || lane.session.isOnline();
        if (running && linked && lane != null && !run.isActive()) {
            Failure mismatch = Offer.of(lane.session).mismatch(run.tree.program());
            if (mismatch != null) {
                end(Ending.failed(mismatch));
                return;
            }
            calls.renewStarts();
        }
        if (running && linked) {
            calls.resume();
        } else if (!running && standing.ending == null) {
            calls.suspend();
        }
        if (timeout != null) {
            timeout.setRunning(running);
        }
        awaitLink(!linked && (running || (standing.ending != null && !calls.isEmpty())));
        // Last, because telemetry that the tree cannot take ends the mission from in here.
        run.setTicking(running && linked);
        if (last == null) {
            makeKnown();
        }
    }

    /** Takes the checkpoint that was requested. */
    void save() {
        if (saver.isWanted() && !saver.isWriting() && !shard.isClosed()) {
            update();
            saver.write();
        }
    }

    void committed(MissionSummary written) {
        if (!live) {
            return;
        }
        if (written.state().isFinal()) {
            publish(written);
            live = false;
            shard.retire(this);
        } else {
            offerStarts();
        }
    }

    /** Stops here without a word to the robot, so that another process can go on. */
    void leave(boolean save) {
        if (save && live && (saver.isWanted() || run.isChanged())) {
            saver.write();
        }
        if (live) {
            services().observer().missionMoved(summary.state(), null);
        }
        live = false;
        run.setTicking(false);
        awaitLink(false);
        if (timeout != null) {
            timeout.cancel();
        }
        if (watch != null) {
            watch.close();
        }
    }

    Watch watch() {
        if (watch == null) {
            // Nothing was kept while nobody watched, so no earlier id may pass for the latest.
            lastEventId++;
            watch = new Watch(this);
            run.setWatched(true);
        }
        return watch;
    }

    void unwatch() {
        watch = null;
        run.setWatched(false);
    }

    Still still() {
        boolean stuck =
                !services().journal().isHealthy() && live && (last != null || calls.any(MissionView.Phase.STARTING));
        return still(stuck ? summary.in(summary.state(), Wait.STORE, standing.startedAt) : summary);
    }

    Still stillToStore() {
        return still(last != null ? last : summary);
    }

    private Still still(MissionSummary shown) {
        Checkpoint.Progress progress = new Checkpoint.Progress(
                wallMillis(),
                standing.paused,
                standing.preempted,
                standing.ending,
                new Checkpoint.Reading(run.time(), run.isActive()),
                timeout == null ? Checkpoint.Reading.ZERO : timeout.reading(),
                run.ticks(),
                run.skippedTicks(),
                run.overruns(),
                calls.open(),
                commands,
                recorder.position());
        return new Still(shown, progress, run.tree.copy());
    }

    private void makeKnown() {
        MissionState state = standing.state();
        Wait wait = standing.waitingFor(lane == null ? null : lane.session, calls);
        if (state != summary.state() || wait != summary.waitingFor()) {
            publish(summary.in(state, wait, standing.startedAt));
            announce(summary);
        }
        if (standing.ending != null && calls.isEmpty()) {
            if (watch != null) {
                watch.written();
            }
            // A first watcher who comes before the commit takes one id for its snapshot.
            last = summary.ended(
                    standing.ending, Instant.ofEpochMilli(wallMillis()), lastEventId + (watch == null ? 2 : 1));
            announce(last);
        }
    }

    private void announce(MissionSummary changed) {
        recorder.add(new HistoryEntry.State(wallMillis(), changed.state(), changed.waitingFor()));
        saver.announce(changed);
    }

    private void publish(MissionSummary changed) {
        services().observer().missionMoved(summary.state(), changed.state());
        summary = changed;
        if (watch != null) {
            watch.state(changed);
        }
        Failure error = changed.error();
        // Thousands of missions without a robot may come and go in a second.
        LOG.atLevel(error != null || lane != null ? Level.INFO : Level.DEBUG)
                .addKeyValue("mission", id())
                .addKeyValue("robot", changed.robot())
                .log("Mission {} is {}{}", id(), changed.state(), error == null ? "" : " (" + error.kind() + ")");
    }

    private void offerStarts() {
        if (lane != null && calls.any(MissionView.Phase.STARTING)) {
            lane.session.actions().review();
        }
    }

    private void awaitLink(boolean waiting) {
        if (waiting && linkWait == null) {
            long limit = services().timeouts().linkMillis();
            linkWait = new TimeLimit(
                    worker().loop,
                    limit,
                    0,
                    () -> giveUp(Failure.of(
                            Failure.Kind.ROBOT,
                            "The robot was offline for " + limit / 1000 + " s: "
                                    + requireNonNullElse(
                                            requireNonNull(lane).session.linkProblem(), "it has not connected")
                                    + ".")));
            linkWait.setRunning(true);
        } else if (!waiting && linkWait != null) {
            linkWait.cancel();
            linkWait = null;
        }
    }

    private void requireInput() {
        standing.requireOpenForInput();
        services().journal().requireHealthy();
    }

    private void note(String command, String by) {
        long now = wallMillis();
        commands = Stream.concat(
                        commands.stream().skip(commands.size() < COMMANDS_KEPT ? 0 : 1),
                        Stream.of(new MissionView.Given(command, by, Instant.ofEpochMilli(now))))
                .toList();
        recorder.add(new HistoryEntry.Given(now, command, by));
        saver.request();
    }
}
