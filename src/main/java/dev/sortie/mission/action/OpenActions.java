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
import java.util.List;
import java.util.Map;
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

    private final Attempts attempts = new Attempts();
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

    public Attempts attempts() {
        return attempts;
    }

    @Override
    public void start(RemoteAction node, long run, @Nullable Object[] values) {
        Map<String, Object> inputs = node.inputs(values);
        attempts.requireRoom(inputs);
        listener.startedByTree(node, run, inputs);
        begin(node, run, 1, inputs, loop.time().wallMillis());
    }

    @Override
    public void halt(RemoteAction node, long run) {
        listener.haltedByTree(node, run);
        Attempt attempt = attempts.find(run);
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
        attempts.matching(attempt -> attempt.run() == node.awaitedRun(state)).forEach(Attempt::expire);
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
    public void restore(Checkpoint.Progress progress) {
        Program program = owner.tree().program();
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
            if (attempt.endedWithProcess()
                    || (open.phase() == MissionView.Phase.CANCELING && (open.halted() || open.failure() == null))) {
                stop(attempt, stopping);
            } else if (open.phase() == MissionView.Phase.SUSPENDED) {
                attempt.intent = stopping;
            }
        }
        questionsAsked = progress.questions() != null
                ? progress.questions()
                : questionsAsked + OperatorAttempt.countEnded(owner.tree());
    }

    /** Null for none, which keeps it out of most checkpoints. */
    public @Nullable Long questionsAsked() {
        return questionsAsked == 0 ? null : questionsAsked;
    }

    /** Stops the robot's actions for a pause, and leaves the tree waiting for them. */
    public void suspend() {
        attempts.matching(Attempt::stopsForPause).forEach(attempt -> stop(attempt, Intent.SUSPEND));
    }

    /** A robot that is out of reach could not use a grant, and cannot be counted on at a rendezvous. */
    public void suspendClaims() {
        attempts.matching(attempt -> attempt instanceof ClaimAttempt && attempt.stopsForPause())
                .forEach(attempt -> stop(attempt, Intent.SUSPEND));
    }

    /**
     * Begins a new attempt at each action that a pause has stopped. One that is still stopping follows later. An action
     * whose node is not being ticked is suspended instead, as nothing guards it.
     */
    public void restartSuspended() {
        TreeState tree = owner.tree();
        for (Attempt attempt : attempts.matching(any -> true)) {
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
        attempts.matching(attempt -> attempt.phase() == MissionView.Phase.STARTING)
                .forEach(attempt -> attempt.revision = checkpoints.request());
    }

    /** To be called after a tick and after a commit, which are what a start waits for in its mission. */
    public void sendWaitingStarts() {
        if (attempts.any(MissionView.Phase.STARTING)) {
            review();
            if (ledger != null) {
                ledger.review();
            }
        }
    }

    /** To be called when the tree may have been started or stopped. */
    public void review() {
        attempts.forEach(Attempt::review);
    }

    /** The mission leaves this process. */
    public void leave() {
        attempts.forEach(Attempt::leave);
    }

    /** Stops waiting for the actions, which must have been halted. The robot's ledger goes on cancelling them. */
    public void abandon() {
        abandoned = true;
        attempts.removeAll(owner.tree()).forEach(Attempt::abandon);
    }

    /**
     * {@code question} is an id. Only a mission's first question needs none, so that a repeat cannot answer the next.
     */
    public void answer(@Nullable String question, String answer) {
        List<Attempt> asked = attempts.matching(attempt -> attempt.node().target() == ActionTarget.OPERATOR
                && (question == null || question.equals(attempt.id())));
        Attempt meant = OperatorAttempt.choose(asked, question, questionsAsked);
        ended(meant, OperatorAttempt.result(meant, answer));
    }

    boolean mayStart(Attempt attempt) {
        return checkpoints.isStored(attempt.revision) && owner.isTreeUpToDate();
    }

    void startSent() {
        owner.startSent();
    }

    void accepted() {
        checkpoints.request();
    }

    void progressed(Attempt attempt, Report.ActionStatus status) {
        if (attempts.isOpen(attempt)) {
            listener.progressed(attempt, status);
        }
    }

    void cancelOverdue(Attempt attempt) {
        if (attempts.isOpen(attempt)) {
            owner.cancelOverdue(attempt.node());
        }
    }

    void ended(Attempt attempt, Report.ActionStatus status) {
        boolean hasResult = status.state() != Report.ActionState.CANCELED;
        if (!attempts.isOpen(attempt)) {
            // The result of an attempt that was presumed cancelled. It counts if its repeat has not been sent yet.
            Attempt repeat = attempts.find(attempt.run());
            if (repeat == null || !hasResult || !repeat.isUnsent()) {
                return;
            }
            stop(repeat, Intent.HALT);
        }
        // Its end may be due to a pause that was lost in a crash. That matters even for a halted action, as clean-ups
        // would move the robot next, unless an operator has asked for those with a cancel.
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
                requireNonNull(attempts.find(last.run())).expire();
            }
        } else {
            attempts.remove(last.run(), owner.tree());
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
        attempts.put(attempt, owner.tree());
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
            attempts.remove(attempt.run(), owner.tree());
        } else if (attempt.restartAt() > loop.now()) {
            loop.after(attempt.restartAt() - loop.now(), owner::actionsChanged);
        }
    }

    private void finished(Attempt attempt, Report.ActionStatus status) {
        attempts.remove(attempt.run(), owner.tree());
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
}
