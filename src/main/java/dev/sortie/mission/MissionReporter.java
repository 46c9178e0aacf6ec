package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Failure;
import dev.sortie.engine.RemoteAction;
import dev.sortie.mission.action.ActionListener;
import dev.sortie.mission.action.Attempt;
import dev.sortie.mission.action.Attempts;
import dev.sortie.mission.checkpoint.Checkpoints;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Makes known what a mission does: to its record, its watchers, the fleet's event stream, the metrics and the log. */
final class MissionReporter implements ActionListener {
    private static final Logger LOG = LoggerFactory.getLogger(Mission.class);
    private static final int COMMANDS_KEPT = 20;

    private final LoopContext context;
    private final HistoryRecorder recorder;
    private final Checkpoints checkpoints;

    /** As users see it. */
    private MissionSummary summary;

    /** From when the mission has ended. Users see it once it is on disk. */
    private @Nullable MissionSummary finalSummary;

    private List<MissionView.Given> commands;
    private @Nullable MissionWatch watch;

    /** While there is a watch, that counts the ids instead. */
    private long lastEventId;

    MissionReporter(
            LoopContext context,
            HistoryRecorder recorder,
            Checkpoints checkpoints,
            MissionSummary summary,
            List<MissionView.Given> commands,
            long lastEventId) {
        this.context = context;
        this.recorder = recorder;
        this.checkpoints = checkpoints;
        this.summary = summary;
        this.commands = commands;
        this.lastEventId = lastEventId;
    }

    MissionSummary summary() {
        return summary;
    }

    MissionSummary summaryToStore() {
        return finalSummary != null ? finalSummary : summary;
    }

    List<MissionView.Given> commands() {
        return commands;
    }

    @Nullable
    MissionWatch watch() {
        return watch;
    }

    MissionWatch openWatch(MissionWatch.Subject subject) {
        // No events were kept while nobody watched. Skipping an id keeps a returning client from taking itself to be
        // up to date.
        watch = new MissionWatch(context.loop(), context.watchBudget(), subject, lastEventId + 1);
        return watch;
    }

    void watchClosed(long itsLastEventId) {
        lastEventId = itsLastEventId;
        watch = null;
    }

    /** Only for a mission that has just been built, and so has no watch. */
    void continueEventsAfter(long eventId) {
        lastEventId = Math.max(lastEventId, eventId);
    }

    void commandGiven(String command, String by) {
        long now = context.wallMillis();
        commands = Stream.concat(
                        commands.stream().skip(commands.size() < COMMANDS_KEPT ? 0 : 1),
                        Stream.of(new MissionView.Given(command, by, Instant.ofEpochMilli(now))))
                .toList();
        recorder.add(new HistoryEntry.Given(now, command, by));
        checkpoints.request();
    }

    void nodesMayHaveChanged() {
        if (watch != null) {
            watch.reportNodes();
        }
    }

    /** Something other than a tick has changed the tree or the mission's stage. */
    void treeChanged() {
        checkpoints.request();
        nodesMayHaveChanged();
    }

    long lastEventId() {
        return watch != null ? watch.lastEventId() : lastEventId;
    }

    /** The queued mission has another place. */
    void placed(MissionSummary changed) {
        show(changed);
        store(changed);
    }

    /** Tells the fleet's stream of the summary although its state is the same. */
    void announce() {
        checkpoints.announce(summary);
    }

    void blackboardMayHaveChanged() {
        if (watch != null) {
            watch.reportBlackboard();
        }
    }

    /** Reports a state that is not final, unless users see it already. */
    void state(MissionState state, @Nullable Wait waitingFor, @Nullable String reason, @Nullable Instant startedAt) {
        if (state != summary.state()
                || waitingFor != summary.waitingFor()
                || !Objects.equals(reason, summary.waitingReason())) {
            show(summary.in(state, waitingFor, reason, startedAt));
            store(summary);
        }
    }

    /** Has the final state stored. It is shown by {@link #endStored}. */
    void ended(Ending ending) {
        blackboardMayHaveChanged();
        // A client that begins to watch before the commit takes the id in between for its snapshot.
        long eventId = watch == null ? lastEventId + 2 : watch.lastEventId() + 1;
        finalSummary = summary.ended(ending.state(), ending.error(), context.wallTime(), eventId);
        store(finalSummary);
    }

    void endStored() {
        show(requireNonNull(finalSummary));
        context.observer().missionEnded(summary);
    }

    @Override
    public void startedByTree(RemoteAction node, long run, Map<String, Object> inputs) {
        recorder.addStart(new HistoryEntry.Start(node.id(), run, node.type(), inputs), Attempts.MAX_INPUT_WEIGHT);
    }

    @Override
    public void haltedByTree(RemoteAction node, long run) {
        recorder.add(new HistoryEntry.Halt(node.id(), run, node.type()));
    }

    @Override
    public void stoodIn(RemoteAction node, long run, @Nullable Object[] inputs) {
        if (watch != null) {
            String id = summary.id() + "-" + run;
            watch.actionStarted(id, node, node.inputs(inputs));
            watch.actionChanged(node, Report.ActionStatus.of(id, Report.ActionState.SUCCEEDED, "not simulated"));
        }
    }

    @Override
    public void began(Attempt attempt) {
        record(attempt, null, null);
        if (watch != null) {
            watch.actionStarted(attempt.id(), attempt.node(), attempt.inputs());
        }
    }

    @Override
    public void progressed(Attempt attempt, Report.ActionStatus status) {
        if (watch != null) {
            watch.actionChanged(attempt.node(), status);
        }
    }

    @Override
    public void ended(Attempt attempt, Report.ActionStatus status) {
        record(attempt, status.state(), status.message());
        context.observer()
                .actionEnded(attempt.node().type(), status.state(), context.wallMillis() - attempt.startedAt());
        progressed(attempt, status);
    }

    private void record(Attempt attempt, Report.@Nullable ActionState state, @Nullable String message) {
        recorder.add(
                new HistoryEntry.Action(
                        context.wallMillis(), attempt.id(), attempt.node().id(), attempt.run(), state, message),
                attempt.id().length());
    }

    private void store(MissionSummary changed) {
        recorder.add(new HistoryEntry.State(context.wallMillis(), changed.state(), changed.waitingFor()));
        checkpoints.announce(changed);
    }

    private void show(MissionSummary changed) {
        context.observer().stateChanged(summary.state(), changed.state());
        summary = changed;
        if (watch != null) {
            watch.stateChanged(changed);
        }
        Failure error = changed.error();
        // Thousands of missions without a robot may come and go in a second.
        LOG.atLevel(error != null || changed.robot() != null ? Level.INFO : Level.DEBUG)
                .addKeyValue("mission", changed.id())
                .addKeyValue("robot", changed.robot())
                .log(
                        "Mission {} is {}{}",
                        changed.id(),
                        changed.state(),
                        error == null ? "" : " (" + error.kind() + ")");
    }
}
