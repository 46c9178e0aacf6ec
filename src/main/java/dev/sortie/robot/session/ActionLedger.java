package dev.sortie.robot.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.session.ActionStage.Event;
import java.util.Collection;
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
 *   <li>A cancel is repeated until the robot reports the action's end, or denies an action that it never accepted and
 *       whose start cannot still be on its way. A mere answer ends no accepted action, as a gateway may have given it.
 *   <li>An action that runs on the robot and that nobody here wants is cancelled.
 *   <li>While the link is down nothing is sent and no deadline here runs. Commands wait for the link's return, however
 *       long that takes and even if their mission has ended meanwhile.
 * </ul>
 */
public final class ActionLedger {
    static final long RESEND_MILLIS = 1000;

    /** How far reports may lag behind the answers to commands, which travel separately. */
    private static final long REPORT_LAG_MILLIS = Connection.SILENCE.toMillis() + 1000;

    private static final int MAX_STRAYS = 1000;

    private final Loop loop;
    private final Link link;
    private final RobotSession.Listener listener;
    private final StartSender starts;
    private final Timer reviews;
    private final Map<String, RobotAction> open = new LinkedHashMap<>();

    /** Those of the open actions that are {@linkplain ActionStage#isStopping stopping}. */
    private final Set<RobotAction> stopping = new LinkedHashSet<>();

    private final EndedActions ended = new EndedActions();
    private @Nullable String bootId;

    /** When the link went down. It has never been up at first, and this is {@link Timer#NEVER} while it is. */
    private long downSince;

    /**
     * An operator can vouch that the robot stands still, but not that a released action's start is no longer on its
     * way.
     */
    private long noStartBefore;

    private boolean confirmingOwner;

    ActionLedger(Loop loop, Link link, RobotTimeouts timeouts, RobotSession.Listener listener) {
        this.loop = loop;
        this.link = link;
        this.listener = listener;
        starts = new StartSender(loop, link, timeouts.linkMillis(), this);
        reviews = Timer.of(loop, this::sendWhatIsDue);
    }

    /** Enters an action. Its start leaves once its owner and the rules allow. */
    public void add(RobotAction action) {
        action.bootId = bootId;
        open.put(action.id, action);
    }

    /**
     * Enters an action that an earlier process may have sent, at most {@code unseenMillis} ago if the robot had not
     * accepted it. Returns false if it is sent afresh instead.
     */
    @CanIgnoreReturnValue
    public boolean adopt(RobotAction action, boolean accepted, @Nullable String itsBootId, long unseenMillis) {
        // While its mission was parked, the action may have been entered without an owner, to be cancelled.
        RobotAction ownerless = open.put(action.id, action);
        boolean wasStopping = stopping.remove(ownerless);
        // A simulated robot restarted with the service and knows nothing of the action, so it is sent afresh.
        if (!restartsWithService()) {
            boolean taken = accepted || (ownerless != null && ownerless.stage().isAccepted());
            action.enterAt(taken ? ActionStage.RUNNING : ActionStage.STARTING);
            action.bootId = itsBootId;
            action.delivery.sent(loop.now());
            action.unseenSince = loop.now() - unseenMillis;
            if (wasStopping) {
                cancel(action);
            }
        }
        return action.stage() != ActionStage.UNSENT;
    }

    /** Whether the robot lives in this process, and so has lost every action of an earlier one. */
    public boolean restartsWithService() {
        return link.adapter().isSimulated();
    }

    /** Goes on with a cancel of an earlier process, unless a recovered mission has brought the action along. */
    public void adopt(UnconfirmedStop stop) {
        if (!open.containsKey(stop.id())) {
            RobotAction action = new RobotAction(stop.id(), stop.type(), Map.of(), "", null);
            adopt(action, stop.accepted(), stop.bootId(), 0);
            action.abandoned = true;
            cancel(action);
            if (stop.overdue()) {
                action.deadline.miss();
            }
        }
    }

    /** The action's mission has given up waiting for its stop. The cancel goes on, and is now stored with the robot. */
    public void abandon(RobotAction action) {
        action.abandoned = true;
        listener.cancelsChanged();
    }

    /** The cancels that a later process must know of, as no mission would tell it. */
    public List<UnconfirmedStop> stopsToStore() {
        return stopping.stream()
                .filter(action -> action.abandoned || action.deadline.isMissed())
                .map(action -> new UnconfirmedStop(
                        action.id, action.type, action.stage().isAccepted(), action.deadline.isMissed(), action.bootId))
                .toList();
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
            open.remove(action.id, action);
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

    /** Takes an operator's word that these actions, of those being cancelled, have stopped. */
    public void release(Collection<String> ids) {
        for (RobotAction action : unconfirmedCancels()) {
            if (ids.contains(action.id)) {
                if (action.isInDoubt(loop.now())) {
                    noStartBefore = Math.max(noStartBefore, action.delivery.lastArrival());
                }
                end(action, Event.RELEASE, Report.ActionState.CANCELED, "an operator released the robot");
            }
        }
    }

    void close() {
        reviews.cancel();
    }

    void linkLost() {
        // A connection whose first report was refused has told nothing about the actions.
        if (downSince == Timer.NEVER) {
            downSince = loop.now();
            List.copyOf(open.values()).stream()
                    .filter(RobotAction::isUnanswered)
                    .forEach(starts::linkLost);
        }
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
        }
        downSince = Timer.NEVER;
        for (RobotAction action : List.copyOf(open.values())) {
            if (action.allows(Event.DENY) && !known.contains(action.id)) {
                missing(action);
            }
        }
        review();
    }

    /** The robot's complete report lacks an action whose start has left. If it never arrived, it is sent again. */
    private void missing(RobotAction action) {
        boolean rebooted = action.bootId != null && !action.bootId.equals(bootId);
        if (action.stage().isAccepted() || rebooted) {
            // This is a failure also for one that a pause was stopping: it may have finished, and must not be repeated.
            end(
                    action,
                    Event.DENY,
                    Report.ActionState.FAILED,
                    "outcome unknown: the robot no longer knows the action; it may have restarted");
        } else if (starts.mayBeForgotten(action)) {
            failOnceStopped(
                    action, "outcome unknown: the robot may have carried the action out and forgotten it since");
        }
    }

    /** {@code complete} says that the status is part of a connection's first report, which no older news can follow. */
    void reported(Report.ActionStatus status, boolean complete) {
        RobotAction action = open.get(status.id());
        if (status.state() != Report.ActionState.RUNNING) {
            action = action != null ? action : ended.find(status.id());
            if (action != null && action.allows(Event.REPORT_END)) {
                end(action, Event.REPORT_END, status);
            }
        } else if (action == null) {
            cancelStray(status.id(), complete);
        } else {
            accept(action);
            action.tell(owner -> owner.progressed(status));
            if (complete && action.stage() == ActionStage.RUNNING) {
                link.proceed(action.id);
            }
        }
    }

    private void sendWhatIsDue() {
        for (RobotAction action : List.copyOf(stopping.isEmpty() ? open.values() : stopping)) {
            if (!link.verify()) {
                return;
            }
            if (action.stage().isStopping()) {
                reviewCancel(action);
            } else if (action.allows(Event.SEND) && stopping.isEmpty() && starts.hasRoom(action, open.values())) {
                reviews.fireBy(loop.now() < noStartBefore ? noStartBefore : starts.review(action, bootId));
            }
        }
    }

    void accept(RobotAction action) {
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
    public void failOnceStopped(RobotAction action, String reason) {
        action.failure = reason;
        if (action.allows(Event.CANCEL)) {
            action.apply(Event.CANCEL);
            beginStopping(action, loop.now());
        }
    }

    private void beginStopping(RobotAction action, long sendAt) {
        action.sendAt = sendAt;
        // The link's return postpones the deadline by the whole outage, so it is counted from the outage's beginning.
        action.deadline.set(Math.min(loop.now(), downSince) + link.traits().cancelMillis());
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
        action.cancelSent = true;
        // What counts is whether the start was in doubt when this cancel left, not when its answer comes.
        boolean conclusive = !action.isInDoubt(now);
        link.send(connection -> connection.cancel(action.id), answer -> {
            if (conclusive && answer.kind() == Answer.Kind.UNKNOWN && action.stage() == ActionStage.WITHDRAWING) {
                action.resultDueBy = loop.now() + REPORT_LAG_MILLIS;
                deny(action, "");
            }
        });
    }

    /** The robot reports an action as running that is not open here. */
    private void cancelStray(String id, boolean complete) {
        RobotAction earlier = ended.find(id);
        boolean lateNews = !complete && earlier != null && earlier.stage() != ActionStage.PRESUMED_ENDED;
        if (lateNews || stopping.size() >= MAX_STRAYS) {
            return;
        }
        RobotAction stray = new RobotAction(id, earlier == null ? "" : earlier.type, Map.of(), "", null);
        // One that was taken to be over is this process's own, and needs no proof of ownership.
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

    void deny(RobotAction action, String message) {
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
        } else if (open.size() >= link.traits().concurrency()) {
            review();
        }
    }
}
