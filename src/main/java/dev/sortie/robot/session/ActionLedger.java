package dev.sortie.robot.session;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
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
 *   <li>no start leaves while a cancel is unconfirmed;
 *   <li>a start is repeated under its id until it is answered, and never once it is halted;
 *   <li>a cancel is repeated until the robot reports the action's end, or denies an action whose start cannot still be
 *       on its way;
 *   <li>an action that runs on the robot and that nobody here wants is cancelled.
 * </ul>
 */
public final class ActionLedger {
    private static final long RESEND_MILLIS = 1000;
    private static final long FIRST_RETRY_MILLIS = 50;
    private static final long DEADLINE_MILLIS = Connection.DEADLINE.toMillis();

    /** How long after it was sent an unanswered start is still taken to be on its way. */
    private static final long DOUBT_MILLIS = DEADLINE_MILLIS + Link.SILENCE_MILLIS;

    /** How far reports may lag behind the answers to commands, which take another way. */
    private static final long REPORT_LAG_MILLIS = Link.SILENCE_MILLIS + 1000;

    private static final int ENDED_KEPT = 64;
    private static final int MAX_STRAYS = 1000;

    private final Loop loop;
    private final Link link;
    private final RobotTimeouts timeouts;
    private final RobotSession.Listener listener;
    private final Timer reviews;
    private final Map<String, RobotAction> open = new LinkedHashMap<>();
    private final Map<String, RobotAction> ended = new LinkedHashMap<>();
    private final Set<RobotAction> cancelling = new LinkedHashSet<>();
    private @Nullable String bootId;
    private long downSince;
    private boolean confirming;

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
        if (!link.adapter().isSimulated()) {
            action.sent = true;
            action.accepted = accepted;
            action.bootId = itsBootId;
            action.unanswered = 1;
            action.doubtUntil = loop.now() + DOUBT_MILLIS;
        }
    }

    /** Enters an action that an earlier process saw stop, in case that the robot reports a result for it after all. */
    public void adoptStopped(RobotAction action) {
        action.over = true;
        ended.put(action.id, action);
    }

    /** Stops an action. Returns true if that is done already, because it was never sent; its owner then hears no more. */
    public boolean cancel(RobotAction action) {
        if (!action.sent || action.over) {
            open.remove(action.id);
            action.halted = true;
            action.over = true;
            return true;
        }
        if (!action.halted) {
            // The cancel waits a moment for the start's answer, so as not to overtake it.
            beginCancel(action, loop.now() + (action.isInDoubt(loop.now()) ? RESEND_MILLIS : 0));
        }
        return false;
    }

    /** Looks at once for commands that can be sent. */
    public void review() {
        reviews.fireNext();
    }

    public boolean hasUnconfirmedCancels() {
        return !cancelling.isEmpty();
    }

    public List<RobotAction> unconfirmedCancels() {
        return List.copyOf(cancelling);
    }

    /** Whether a cancel is overdue, so that the robot takes no work until that ends or it is released. */
    public boolean isBlocked() {
        return cancelling.stream().anyMatch(action -> action.overdue);
    }

    public boolean isIdle() {
        return open.isEmpty();
    }

    /** Takes an operator's word that the actions being cancelled have stopped. */
    public void release() {
        for (RobotAction action : unconfirmedCancels()) {
            action.endReported = true;
            end(action, Report.ActionState.CANCELED, "an operator released the robot");
        }
    }

    void close() {
        reviews.cancel();
    }

    void linkLost() {
        downSince = Math.min(downSince, loop.now());
    }

    /** Compares what is open with a robot's complete report. */
    void reconcile(Report report) {
        long now = loop.now();
        bootId = report.bootId();
        Set<String> known =
                report.actions().stream().map(Report.ActionStatus::id).collect(Collectors.toSet());
        for (RobotAction action : List.copyOf(open.values())) {
            action.sendAt = action.sendAt == Timer.NEVER ? Timer.NEVER : now;
            if (action.giveUpAt != Timer.NEVER) {
                action.giveUpAt += now - downSince;
            }
            boolean restarted = action.bootId != null && !action.bootId.equals(bootId);
            if (action.sent && !known.contains(action.id) && (action.accepted || restarted)) {
                end(
                        action,
                        action.halted ? Report.ActionState.CANCELED : Report.ActionState.FAILED,
                        "the robot no longer knows the action; it may have restarted");
            }
        }
        downSince = Timer.NEVER;
        review();
    }

    void reported(Report.ActionStatus status) {
        RobotAction action = open.get(status.id());
        if (status.state() != Report.ActionState.RUNNING) {
            action = action != null ? action : ended.get(status.id());
            if (action != null && !action.endReported) {
                action.endReported = true;
                end(action, status);
            }
        } else if (action == null) {
            cancelStray(status.id());
        } else {
            accept(action);
            action.tell(owner -> owner.progressed(status));
        }
    }

    private void sendWhatIsDue() {
        for (RobotAction action : List.copyOf(cancelling.isEmpty() ? open.values() : cancelling)) {
            if (!link.verify()) {
                return;
            }
            if (action.over) {
                continue;
            }
            if (action.halted) {
                pressCancel(action);
            } else if (!action.accepted && cancelling.isEmpty()) {
                pressStart(action);
            }
        }
    }

    private void pressStart(RobotAction action) {
        long now = loop.now();
        if (now >= action.giveUpAt) {
            abandon(
                    action,
                    "the robot did not accept the action within " + timeouts.linkMillis() / 1000 + " s: "
                            + action.lastRefusal);
            return;
        }
        if (now >= action.sendAt) {
            if (action.owner == null || !action.owner.mayStart()) {
                return;
            }
            action.bootId = action.sent ? action.bootId : bootId;
            action.sent = true;
            action.unanswered++;
            action.doubtUntil = now + DOUBT_MILLIS;
            action.sendAt = now + DEADLINE_MILLIS;
            action.giveUpAt = Math.min(action.giveUpAt, now + timeouts.linkMillis());
            Start start =
                    new Start(action.id, action.type, action.inputs, action.missionId, link.epoch(), action.bootId);
            link.send(
                    connection -> connection.start(start),
                    answer -> startAnswered(action, answer),
                    () -> startFailed(action));
        }
        reviews.fireBy(Math.min(action.sendAt, action.giveUpAt));
    }

    /** The start stays in doubt, and is repeated without waiting out its deadline. */
    private void startFailed(RobotAction action) {
        if (!action.over && !action.accepted && !action.halted) {
            action.sendAt = Math.min(action.sendAt, loop.now() + nextRetryMillis(action));
            review();
        }
    }

    private static long nextRetryMillis(RobotAction action) {
        return Math.min(RESEND_MILLIS, FIRST_RETRY_MILLIS << Math.min(action.retries++, 8));
    }

    private void startAnswered(RobotAction action, Answer answer) {
        action.unanswered--;
        if (action.over || action.accepted) {
            return;
        }
        if (answer.kind() == Answer.Kind.ACCEPTED) {
            accept(action);
            return;
        }
        String refusal = "the robot refused the action" + (answer.message().isEmpty() ? "" : ": " + answer.message());
        if (answer.kind() == Answer.Kind.RETRY || action.halted) {
            action.lastRefusal = answer.message();
            action.sendAt = loop.now() + (action.halted ? 0 : nextRetryMillis(action));
        }
        if (answer.kind() != Answer.Kind.RETRY) {
            if (action.unanswered == 0 && action.retries == 0) {
                end(action, action.halted ? Report.ActionState.CANCELED : Report.ActionState.FAILED, refusal);
            } else if (!action.halted) {
                // An earlier copy of the start may have got through.
                abandon(action, refusal);
            }
        }
        review();
    }

    private void accept(RobotAction action) {
        if (action.accepted) {
            return;
        }
        action.sent = true;
        action.accepted = true;
        if (action.halted) {
            action.sendAt = loop.now();
            review();
        } else {
            action.giveUpAt = Timer.NEVER;
        }
        action.tell(RobotAction.Owner::accepted);
    }

    /** Fails an action that may yet be running, once it is certain that it is not. */
    private void abandon(RobotAction action, String reason) {
        action.failure = reason;
        beginCancel(action, loop.now());
    }

    private void beginCancel(RobotAction action, long sendAt) {
        action.halted = true;
        action.sendAt = sendAt;
        action.giveUpAt = Math.min(loop.now(), downSince) + timeouts.cancelMillis();
        cancelling.add(action);
        link.hurry();
        review();
    }

    private void pressCancel(RobotAction action) {
        long now = loop.now();
        if (now >= action.sendAt) {
            action.sendAt = now + RESEND_MILLIS;
            // What counts is whether the start was in doubt when this cancel left, not when its answer comes.
            boolean conclusive = !action.isInDoubt(now);
            link.send(connection -> connection.cancel(action.id), answer -> {
                if (conclusive && answer.kind() == Answer.Kind.UNKNOWN && !action.over) {
                    action.resultDueBy = loop.now() + REPORT_LAG_MILLIS;
                    end(action, Report.ActionState.CANCELED, "");
                }
            });
        }
        if (now >= action.giveUpAt) {
            action.giveUpAt = Timer.NEVER;
            action.overdue = true;
            action.tell(RobotAction.Owner::cancelOverdue);
            listener.cancelsChanged();
        }
        reviews.fireBy(Math.min(action.sendAt, action.giveUpAt));
    }

    private void cancelStray(String id) {
        RobotAction earlier = ended.get(id);
        if ((earlier != null && earlier.endReported) || cancelling.size() >= MAX_STRAYS) {
            return;
        }
        RobotAction stray = new RobotAction(id, earlier == null ? "" : earlier.type, Map.of(), "", null);
        stray.sent = true;
        stray.accepted = true;
        open.put(id, stray);
        beginCancel(stray, earlier == null ? Timer.NEVER : loop.now());
        confirmStrays();
        listener.cancelsChanged();
    }

    /** An unknown action may be the work of a process that has taken the robot over, and is left alone until that is ruled out. */
    private void confirmStrays() {
        List<RobotAction> held = confirming
                ? List.of()
                : cancelling.stream()
                        .filter(action -> action.sendAt == Timer.NEVER)
                        .toList();
        if (!held.isEmpty()) {
            confirming = true;
            listener.confirmOwnership(() -> {
                confirming = false;
                held.forEach(stray -> stray.sendAt = loop.now());
                review();
                confirmStrays();
            });
        }
    }

    private RobotAction oldestEnded() {
        return ended.values().iterator().next();
    }

    private void end(RobotAction action, Report.ActionState state, String message) {
        end(action, Report.ActionStatus.of(action.id, state, message));
    }

    private void end(RobotAction action, Report.ActionStatus status) {
        RobotAction earlier = ended.put(action.id, action);
        while (ended.size() > ENDED_KEPT && oldestEnded().resultDueBy() < loop.now()) {
            ended.remove(oldestEnded().id);
        }
        action.over = true;
        open.remove(action.id);
        boolean wasCancelling = cancelling.remove(action);
        if (earlier != null && earlier != action) {
            // A stray that was this process's own action, denied by the robot before its reports had caught up.
            action.owner = earlier.owner;
        }
        String failure = status.state() == Report.ActionState.CANCELED ? action.failure : null;
        action.tell(owner -> owner.ended(
                failure == null ? status : Report.ActionStatus.of(action.id, Report.ActionState.FAILED, failure)));
        if (action.endReported) {
            action.owner = null;
        }
        if (wasCancelling) {
            review();
            listener.cancelsChanged();
        }
    }
}
