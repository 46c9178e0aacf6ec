package dev.sortie.robot.session;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.robot.session.ActionStage.Event;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every action that a robot may be doing, and the rules for starting and stopping them:
 *
 * <ul>
 *   <li>No start leaves while a cancel is unconfirmed.
 *   <li>A start is repeated under its id until it is answered, and never once the action is being cancelled.
 *   <li>A cancel is repeated until the robot reports the action's end, or denies an action whose start cannot still be
 *       on its way.
 *   <li>An action that runs on the robot and that nobody here wants is cancelled.
 *   <li>While the link is down nothing is sent and no deadline here runs. Commands wait for the link's return, however
 *       long that takes and even if their mission has ended meanwhile.
 * </ul>
 */
public final class ActionLedger {
    static final long RESEND_MILLIS = 1000;

    /** How far reports may lag behind the answers to commands, which travel separately. */
    private static final long REPORT_LAG_MILLIS = Link.SILENCE_MILLIS + 1000;

    private static final int MAX_STRAYS = 1000;

    private final Loop loop;
    private final Link link;
    private final RobotTimeouts timeouts;
    private final RobotSession.Listener listener;
    private final Timer reviews;
    private final Map<String, RobotAction> open = new LinkedHashMap<>();

    /** Those of the open actions that are {@linkplain ActionStage#isStopping stopping}. */
    private final Set<RobotAction> stopping = new LinkedHashSet<>();

    private final EndedActions ended = new EndedActions();
    private @Nullable String bootId;

    /** When the link went down. It has never been up at first, and this is {@link Timer#NEVER} while it is. */
    private long downSince;

    private boolean confirmingOwner;

    ActionLedger(Loop loop, Link link, RobotTimeouts timeouts, RobotSession.Listener listener) {
        this.loop = loop;
        this.link = link;
        this.timeouts = timeouts;
        this.listener = listener;
        reviews = Timer.of(loop, this::sendWhatIsDue);
    }

    /** Enters an action. Its start leaves once its owner and the rules allow. */
    public void add(RobotAction action) {
        action.bootId = bootId;
        open.put(action.id, action);
    }

    /** Enters an action that an earlier process may have sent. */
    public void adopt(RobotAction action, boolean accepted, @Nullable String itsBootId) {
        open.put(action.id, action);
        // A simulated robot restarted with the service and knows nothing of the action, so it is sent afresh.
        if (!link.adapter().isSimulated()) {
            action.enterAt(accepted ? ActionStage.RUNNING : ActionStage.STARTING);
            action.bootId = itsBootId;
            action.delivery.sent(loop.now());
        }
    }

    /** Enters an action that an earlier process saw stop, in case the robot reports a result for it after all. */
    public void adoptStopped(RobotAction action) {
        action.enterAt(ActionStage.PRESUMED_ENDED);
        ended.add(action, loop.now());
    }

    /** Stops an action. Returns true if nothing remains to be stopped, and its owner will hear no more of it. */
    public boolean cancel(RobotAction action) {
        if (action.stage() == ActionStage.UNSENT) {
            action.apply(Event.CANCEL);
            open.remove(action.id);
        } else if (action.allows(Event.CANCEL)) {
            // The cancel waits a moment for the start's answer, so as not to overtake the start.
            long sendAt = loop.now() + (action.isInDoubt(loop.now()) ? RESEND_MILLIS : 0);
            action.apply(Event.CANCEL);
            beginStopping(action, sendAt);
        }
        return action.stage().isOver();
    }

    /** Looks at once for commands that can be sent. */
    public void review() {
        reviews.fireNext();
    }

    public boolean hasUnconfirmedCancels() {
        return !stopping.isEmpty();
    }

    public List<RobotAction> unconfirmedCancels() {
        return List.copyOf(stopping);
    }

    /** Whether a cancel is overdue, so that the robot takes no work until that action ends or it is released. */
    public boolean isBlocked() {
        return stopping.stream().anyMatch(action -> action.deadline.isMissed());
    }

    public boolean isIdle() {
        return open.isEmpty();
    }

    /** Takes an operator's word that the actions being cancelled have stopped. */
    public void release() {
        for (RobotAction action : unconfirmedCancels()) {
            end(action, Event.RELEASE, Report.ActionState.CANCELED, "an operator released the robot");
        }
    }

    void close() {
        reviews.cancel();
    }

    void linkLost() {
        downSince = Math.min(downSince, loop.now());
    }

    /** Compares what is open with the complete report that a robot gives when its link comes up. */
    void linkRestored(Report report) {
        long now = loop.now();
        bootId = report.bootId();
        Set<String> known =
                report.actions().stream().map(Report.ActionStatus::id).collect(Collectors.toSet());
        for (RobotAction action : List.copyOf(open.values())) {
            action.sendAt = now;
            action.deadline.postpone(now - downSince);
            boolean rebooted = action.bootId != null && !action.bootId.equals(bootId);
            if (action.allows(Event.DENY)
                    && !known.contains(action.id)
                    && (action.stage().isAccepted() || rebooted)) {
                deny(action, "the robot no longer knows the action; it may have restarted");
            }
        }
        downSince = Timer.NEVER;
        review();
    }

    void reported(Report.ActionStatus status) {
        RobotAction action = open.get(status.id());
        if (status.state() != Report.ActionState.RUNNING) {
            action = action != null ? action : ended.find(status.id());
            if (action != null && action.allows(Event.REPORT_END)) {
                end(action, Event.REPORT_END, status);
            }
        } else if (action == null) {
            cancelStray(status.id());
        } else {
            accept(action);
            action.tell(owner -> owner.progressed(status));
        }
    }

    private void sendWhatIsDue() {
        for (RobotAction action : List.copyOf(stopping.isEmpty() ? open.values() : stopping)) {
            if (!link.verify()) {
                return;
            }
            if (action.stage().isStopping()) {
                reviewCancel(action);
            } else if (action.allows(Event.SEND) && stopping.isEmpty()) {
                reviewStart(action);
            }
        }
    }

    private void reviewStart(RobotAction action) {
        long now = loop.now();
        if (action.deadline.expire(now)) {
            failOnceStopped(
                    action,
                    "the robot did not accept the action within " + timeouts.linkMillis() / 1000 + " s: "
                            + action.delivery.lastRefusal());
            return;
        }
        if (now >= action.sendAt) {
            if (action.owner == null || !action.owner.mayStart()) {
                return;
            }
            sendStart(action, now);
        }
        reviews.fireBy(Math.min(action.sendAt, action.deadline.dueAt()));
    }

    private void sendStart(RobotAction action, long now) {
        if (action.stage() == ActionStage.UNSENT) {
            action.bootId = bootId;
        }
        action.apply(Event.SEND);
        action.delivery.sent(now);
        action.sendAt = now + Connection.DEADLINE.toMillis();
        action.deadline.set(Math.min(action.deadline.dueAt(), now + timeouts.linkMillis()));
        Start start = new Start(action.id, action.type, action.inputs, action.missionId, link.epoch(), action.bootId);
        link.send(
                connection -> connection.start(start),
                answer -> startAnswered(action, answer),
                () -> startFailed(action));
    }

    /** No answer will come. The start may have arrived all the same, and is repeated soon. */
    private void startFailed(RobotAction action) {
        if (action.stage() == ActionStage.STARTING) {
            action.sendAt = Math.min(action.sendAt, loop.now() + action.delivery.nextRetryMillis());
            review();
        }
    }

    private void startAnswered(RobotAction action, Answer answer) {
        action.delivery.answered();
        if (!action.allows(Event.ACCEPT)) {
            return;
        }
        if (answer.kind() == Answer.Kind.ACCEPTED) {
            accept(action);
            return;
        }
        boolean withdrawing = action.stage() == ActionStage.WITHDRAWING;
        if (withdrawing) {
            action.sendAt = loop.now();
        } else if (answer.kind() == Answer.Kind.RETRY) {
            action.delivery.refused(answer.message());
            action.sendAt = loop.now() + action.delivery.nextRetryMillis();
        }
        if (answer.kind() != Answer.Kind.RETRY) {
            String refusal =
                    "the robot refused the action" + (answer.message().isEmpty() ? "" : ": " + answer.message());
            if (action.delivery.wasSentOnce()) {
                deny(action, refusal);
            } else if (!withdrawing) {
                // Another copy of the start may have got through.
                failOnceStopped(action, refusal);
            }
        }
        review();
    }

    private void accept(RobotAction action) {
        if (!action.allows(Event.ACCEPT)) {
            return;
        }
        action.apply(Event.ACCEPT);
        if (action.stage().isStopping()) {
            action.sendAt = loop.now();
            review();
        } else {
            action.deadline.clear();
        }
        action.tell(RobotAction.Owner::accepted);
    }

    /** Cancels an action that may be running. Its owner hears of the failure when the cancel is confirmed. */
    private void failOnceStopped(RobotAction action, String reason) {
        action.failure = reason;
        action.apply(Event.CANCEL);
        beginStopping(action, loop.now());
    }

    private void beginStopping(RobotAction action, long sendAt) {
        action.sendAt = sendAt;
        // The link's return postpones the deadline by the whole outage, so it is counted from the outage's beginning.
        action.deadline.set(Math.min(loop.now(), downSince) + timeouts.cancelMillis());
        stopping.add(action);
        link.hurry();
        review();
    }

    private void reviewCancel(RobotAction action) {
        long now = loop.now();
        if (action.stage() != ActionStage.STRAY) {
            if (now >= action.sendAt) {
                sendCancel(action, now);
            }
            reviews.fireBy(action.sendAt);
        }
        if (action.deadline.expire(now)) {
            action.tell(RobotAction.Owner::cancelOverdue);
            listener.cancelsChanged();
        }
        reviews.fireBy(action.deadline.dueAt());
    }

    private void sendCancel(RobotAction action, long now) {
        action.sendAt = now + RESEND_MILLIS;
        // What counts is whether the start was in doubt when this cancel left, not when its answer comes.
        boolean conclusive = !action.isInDoubt(now);
        link.send(connection -> connection.cancel(action.id), answer -> {
            if (conclusive && answer.kind() == Answer.Kind.UNKNOWN && action.allows(Event.DENY)) {
                action.resultDueBy = loop.now() + REPORT_LAG_MILLIS;
                deny(action, "");
            }
        });
    }

    /** The robot reports an action as running that is not open here. */
    private void cancelStray(String id) {
        RobotAction earlier = ended.find(id);
        if ((earlier != null && !earlier.allows(Event.REPORT_END)) || stopping.size() >= MAX_STRAYS) {
            return;
        }
        RobotAction stray = new RobotAction(id, earlier == null ? "" : earlier.type, Map.of(), "", null);
        // One whose end was only presumed is this process's own, and needs no proof of ownership.
        stray.enterAt(earlier == null ? ActionStage.STRAY : ActionStage.CANCELING);
        open.put(id, stray);
        beginStopping(stray, loop.now());
        confirmOwnerForStrays();
        listener.cancelsChanged();
    }

    private void confirmOwnerForStrays() {
        List<RobotAction> strays = confirmingOwner
                ? List.of()
                : stopping.stream()
                        .filter(action -> action.stage() == ActionStage.STRAY)
                        .toList();
        if (!strays.isEmpty()) {
            confirmingOwner = true;
            listener.confirmOwnership(() -> {
                confirmingOwner = false;
                strays.stream()
                        .filter(stray -> stray.allows(Event.CONFIRM_OWNER))
                        .forEach(stray -> stray.apply(Event.CONFIRM_OWNER));
                review();
                confirmOwnerForStrays();
            });
        }
    }

    private void deny(RobotAction action, String message) {
        end(
                action,
                Event.DENY,
                action.stage().isStopping() ? Report.ActionState.CANCELED : Report.ActionState.FAILED,
                message);
    }

    private void end(RobotAction action, Event how, Report.ActionState state, String message) {
        end(action, how, Report.ActionStatus.of(action.id, state, message));
    }

    private void end(RobotAction action, Event how, Report.ActionStatus status) {
        RobotAction earlier = ended.find(action.id);
        if (earlier != null) {
            // The action came back as a stray after its end was presumed. Its first owner still wants the result.
            action.owner = earlier.owner;
        }
        action.apply(how);
        ended.add(action, loop.now());
        open.remove(action.id);
        boolean wasStopping = stopping.remove(action);
        String failure = status.state() == Report.ActionState.CANCELED ? action.failure : null;
        action.tell(owner -> owner.ended(
                failure == null ? status : Report.ActionStatus.of(action.id, Report.ActionState.FAILED, failure)));
        if (!action.allows(Event.REPORT_END)) {
            // Nothing more can be told, and an ended action must not keep its mission in memory.
            action.owner = null;
        }
        if (wasStopping) {
            review();
            listener.cancelsChanged();
        }
    }
}
