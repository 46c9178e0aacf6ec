package dev.sortie.mission.action;

import static java.util.Objects.requireNonNull;

import dev.sortie.claim.ClaimNotice;
import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Commands;
import dev.sortie.engine.GrantEnd;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.executor.Loop;
import dev.sortie.mission.action.Attempt.Intent;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.Checkpoints;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.robot.session.ActionLedger;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The actions that a mission's tree has started and that are not over. It carries the tree's commands to their targets
 * and the results back, through pauses and restarts.
 */
public final class OpenActions implements Commands {

    private final ActionIds ids;
    private final Loop loop;
    private final @Nullable ActionLedger ledger;
    private final Checkpoints checkpoints;
    private final ActionListener listener;
    private final ActionOwner owner;

    /** The latest attempt of each run. The shared empty map saves memory in a mission that starts nothing. */
    private Map<Long, Attempt> byRun = Map.of();

    private final HeldInputs held = new HeldInputs();
    private long questionsAsked;

    /** The mission has given up on its robot, so nobody knows that it has stopped. */
    private boolean abandoned;

    public OpenActions(
            ActionIds ids,
            Loop loop,
            @Nullable ActionLedger ledger,
            Checkpoints checkpoints,
            ActionListener listener,
            ActionOwner owner) {
        this.ids = ids;
        this.loop = loop;
        this.ledger = ledger;
        this.checkpoints = checkpoints;
        this.listener = listener;
        this.owner = owner;
    }

    @Override
    public void start(RemoteAction node, long run, @Nullable Object[] values) {
        Map<String, Object> inputs = node.inputs(values);
        held.requireRoom(inputs);
        listener.startedByTree(node, run, inputs);
        begin(node, run, 1, inputs, loop.time().wallMillis());
    }

    @Override
    public void halt(RemoteAction node, long run) {
        listener.haltedByTree(node, run);
        Attempt attempt = byRun.get(run);
        if (attempt != null) {
            stop(attempt, Intent.HALT);
            checkpoints.request();
        }
    }

    @Override
    public void standIn(RemoteAction node, @Nullable Object[] values) {
        listener.stoodIn(node, owner.tree().runs(), values);
    }

    @Override
    public void release(RemoteAction node, long run, GrantEnd end) {
        owner.claims().send(ClaimNotice.release(ids.mission(), run, abandoned ? GrantEnd.KEPT : end), () -> {});
    }

    @Override
    public void expire(TreeState state, RemoteAction node) {
        matching(attempt -> attempt.run() == node.awaitedRun(state)).forEach(Attempt::expire);
    }

    @Override
    public boolean isRepeatable(RemoteAction node) {
        return node.isRepeatable() && owner.robotRepeats(node.type());
    }

    @Override
    public boolean confirmsStops() {
        return true;
    }

    /** Takes up the actions of a checkpoint. Throws IllegalArgumentException first if they do not fit the program. */
    public void restore(Program program, Checkpoint.Progress progress) {
        List<Checkpoint.OpenAction> stored = progress.actions();
        List<RemoteAction> nodes =
                stored.stream().map(open -> open.nodeIn(program)).toList();
        for (int i = 0; i < stored.size(); i++) {
            Checkpoint.OpenAction open = stored.get(i);
            Attempt attempt = add(new Attempt.Spec(
                    open.id(),
                    ids.mission(),
                    nodes.get(i),
                    open.run(),
                    open.attempt(),
                    open.inputs(),
                    open.startedAt()));
            attempt.restore(open);
            Intent stopping = open.halted() ? Intent.HALT : Intent.SUSPEND;
            if (open.phase() == MissionView.Phase.CANCELING && (open.halted() || open.failure() == null)) {
                stop(attempt, stopping);
            } else if (open.phase() == MissionView.Phase.SUSPENDED) {
                attempt.intent = stopping;
            }
        }
        questionsAsked = progress.questions() != null ? progress.questions() : questionsAsked + questionsEnded(program);
    }

    /** A checkpoint of 0.1.0 does not count the questions, so the nodes' counters have to tell. */
    private long questionsEnded(Program program) {
        TreeState tree = owner.tree();
        return tree.runs() == 0
                ? 0
                : IntStream.rangeClosed(1, program.size())
                        .filter(id -> program.node(id) instanceof RemoteAction action
                                && action.target() == ActionTarget.OPERATOR)
                        .mapToObj(tree::counters)
                        .mapToLong(counts -> counts.successes() + counts.failures() + counts.halts())
                        .sum();
    }

    /** Null for none, which keeps it out of most checkpoints. */
    public @Nullable Long questionsAsked() {
        return questionsAsked == 0 ? null : questionsAsked;
    }

    public List<Checkpoint.OpenAction> toCheckpoint() {
        return byRun.values().stream().map(Attempt::toCheckpoint).toList();
    }

    public boolean isEmpty() {
        return byRun.isEmpty();
    }

    public boolean any(MissionView.Phase phase) {
        // A plain loop, since this is asked after every tick of a mission that has a robot.
        for (Attempt attempt : byRun.values()) {
            if (attempt.phase() == phase) {
                return true;
            }
        }
        return false;
    }

    public boolean any(ActionTarget target) {
        return !matching(attempt -> attempt.node().target() == target).isEmpty();
    }

    public @Nullable String obstacle() {
        return matching(attempt -> attempt.obstacle() != null).stream()
                .findFirst()
                .map(Attempt::obstacle)
                .orElse(null);
    }

    /** Whether one that the tree has halted has yet to stop. */
    public boolean anyHalting() {
        return !matching(attempt -> attempt.intent == Intent.HALT).isEmpty();
    }

    /** Whether the tree still waits for one. */
    public boolean anyWanted() {
        return !matching(attempt -> attempt.intent != Intent.HALT).isEmpty();
    }

    /** Stops the robot's actions for a pause, and leaves the tree waiting for them. */
    public void suspend() {
        matching(Attempt::stopsForPause).forEach(attempt -> stop(attempt, Intent.SUSPEND));
    }

    /** A robot that is out of reach could not use a grant, and cannot be counted on at a rendezvous. */
    public void suspendClaims() {
        matching(attempt -> attempt instanceof ClaimAttempt && attempt.stopsForPause())
                .forEach(attempt -> stop(attempt, Intent.SUSPEND));
    }

    /**
     * Begins a new attempt at each action that a pause has stopped. One that is still stopping follows later. An action
     * whose node is not being ticked is suspended instead, as nothing guards it.
     */
    public void restartSuspended() {
        TreeState tree = owner.tree();
        for (Attempt attempt : matching(any -> true)) {
            if (!tree.isTicked(attempt.node().id())) {
                if (attempt.stopsForPause()) {
                    stop(attempt, Intent.SUSPEND);
                }
            } else if (attempt.phase() == MissionView.Phase.SUSPENDED && attempt.restartAt() <= loop.now()) {
                restart(attempt);
            }
        }
    }

    /** Holds the starts back until another commit has shown that this process still owns the robot. */
    public void requireNewCommit() {
        matching(attempt -> attempt.phase() == MissionView.Phase.STARTING)
                .forEach(attempt -> attempt.revision = checkpoints.request());
    }

    /** To be called after a tick and after a commit, which are what a start waits for in its mission. */
    public void sendWaitingStarts() {
        if (any(MissionView.Phase.STARTING)) {
            review();
            if (ledger != null) {
                ledger.review();
            }
        }
    }

    /** To be called when the tree may have been started or stopped. */
    public void review() {
        byRun.values().forEach(Attempt::review);
    }

    /** The mission leaves this process. */
    public void leave() {
        byRun.values().forEach(Attempt::leave);
    }

    /** Stops waiting for the actions, which must have been halted. The robot's ledger goes on cancelling them. */
    public void abandon() {
        abandoned = true;
        Collection<Attempt> attempts = byRun.values();
        byRun = Map.of();
        attempts.forEach(attempt -> held.remove(attempt, owner.tree()));
        attempts.forEach(Attempt::abandon);
    }

    /** {@code question} is its id, which only the first may go without: a repeated answer must not meet the next. */
    public void answer(@Nullable String question, String answer) {
        List<Attempt> asked = matching(attempt -> attempt.node().target() == ActionTarget.OPERATOR
                && (question == null || question.equals(attempt.id())));
        Attempt meant = OperatorAttempt.theOne(asked, question, questionsAsked);
        ended(meant, OperatorAttempt.result(meant, answer));
    }

    boolean mayStart(Attempt attempt) {
        return checkpoints.isStored(attempt.revision) && owner.isTreeUpToDate();
    }

    void startLeaves() {
        owner.startLeaves();
    }

    void accepted() {
        checkpoints.request();
    }

    void progressed(Attempt attempt, Report.ActionStatus status) {
        if (isOpen(attempt)) {
            listener.progressed(attempt, status);
        }
    }

    void cancelOverdue(Attempt attempt) {
        if (isOpen(attempt)) {
            owner.cancelOverdue(attempt.node());
        }
    }

    void ended(Attempt attempt, Report.ActionStatus status) {
        boolean hasResult = status.state() != Report.ActionState.CANCELED;
        if (!isOpen(attempt)) {
            // The result of an attempt that was presumed cancelled. It counts if its repeat has not been sent yet.
            Attempt repeat = byRun.get(attempt.run());
            if (repeat == null || !hasResult || !repeat.isUnsent()) {
                return;
            }
            stop(repeat, Intent.HALT);
        }
        // After a timeout, clean-ups would move the robot on. After a cancel they have been asked for.
        if (attempt.isInherited()
                && (attempt.intent != Intent.HALT || (attempt.lacksCancel() && !owner.isCanceled()))) {
            noteIfUnexplained(attempt, hasResult);
        }
        if (attempt.intent == Intent.HALT || (attempt.intent == Intent.SUSPEND && !hasResult)) {
            stopped(attempt, status);
        } else {
            finished(attempt, status);
        }
        checkpoints.request();
        owner.actionsChanged();
    }

    private void noteIfUnexplained(Attempt attempt, boolean hasResult) {
        if (!hasResult && (attempt.intent == Intent.RUN || attempt.lacksCancel())) {
            attempt.intent = attempt.intent == Intent.HALT ? Intent.HALT : Intent.SUSPEND;
            owner.stopUnexplained(attempt.node(), true);
        } else if (hasResult && attempt.isForgotten()) {
            owner.stopUnexplained(attempt.node(), false);
        }
    }

    private void restart(Attempt last) {
        if (last.isUnsent() || isRepeatable(last.node())) {
            begin(
                    last.node(),
                    last.run(),
                    last.spec.number() + 1,
                    last.inputs(),
                    last.keepsAge() ? last.startedAt() : loop.time().wallMillis());
            if (last.expired) {
                requireNonNull(byRun.get(last.run())).expire();
            }
        } else {
            held.remove(byRun.remove(last.run()), owner.tree());
            checkpoints.request();
            owner.finished(last.node(), last.run(), false, Map.of(), RemoteAction.CUT_SHORT);
        }
    }

    private void begin(RemoteAction node, long run, int number, Map<String, Object> inputs, long startedAt) {
        Attempt attempt =
                add(new Attempt.Spec(ids.id(run, number), ids.mission(), node, run, number, inputs, startedAt));
        attempt.revision = checkpoints.request();
        attempt.begin();
        listener.began(attempt);
    }

    private Attempt add(Attempt.Spec spec) {
        Attempt attempt = switch (spec.node().target()) {
            case ROBOT -> new RobotAttempt(spec, this, requireNonNull(ledger), loop);
            case RESOURCE, RENDEZVOUS -> new ClaimAttempt(spec, this, owner.claims(), loop);
            case SERVICE -> new ServiceAttempt(spec, this, owner, checkpoints);
            case OPERATOR -> {
                questionsAsked++;
                yield new OperatorAttempt(spec);
            }
        };
        byRun = byRun.isEmpty() ? new LinkedHashMap<>() : byRun;
        held.remove(byRun.put(spec.run(), attempt), owner.tree());
        held.add(attempt, owner.tree());
        return attempt;
    }

    private void stop(Attempt attempt, Intent why) {
        attempt.intent = why;
        if (attempt.cancel()) {
            stopped(attempt, Report.ActionStatus.of(attempt.id(), Report.ActionState.CANCELED, ""));
        }
    }

    /** The attempt is over, and the tree gets no result from it. */
    private void stopped(Attempt attempt, Report.ActionStatus status) {
        if (attempt.phase() != MissionView.Phase.SUSPENDED) {
            listener.ended(attempt, status);
        }
        attempt.stopped();
        if (attempt.intent == Intent.HALT) {
            held.remove(byRun.remove(attempt.run()), owner.tree());
        } else if (attempt.restartAt() > loop.now()) {
            loop.after(attempt.restartAt() - loop.now(), owner::actionsChanged);
        }
    }

    private void finished(Attempt attempt, Report.ActionStatus status) {
        held.remove(byRun.remove(attempt.run()), owner.tree());
        listener.ended(attempt, status);
        String message = status.state() == Report.ActionState.CANCELED
                ? "the robot canceled the action" + (status.message().isEmpty() ? "" : ": " + status.message())
                : status.message();
        owner.finished(
                attempt.node(),
                attempt.run(),
                status.state() == Report.ActionState.SUCCEEDED,
                status.outputs(),
                message);
    }

    private boolean isOpen(Attempt attempt) {
        return byRun.get(attempt.run()) == attempt;
    }

    /** A copy, so that the caller may add and remove attempts. */
    private List<Attempt> matching(Predicate<Attempt> test) {
        return byRun.isEmpty()
                ? List.of()
                : byRun.values().stream().filter(test).toList();
    }
}
