package dev.sortie.robot.session;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Start;
import dev.sortie.robot.session.ActionStage.Event;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Sends the starts that the {@link ActionLedger} allows, and repeats each under its id until the robot answers. */
final class StartSender {
    private final Loop loop;
    private final Link link;
    private final long limitMillis;
    private final ActionLedger ledger;

    StartSender(Loop loop, Link link, long limitMillis, ActionLedger ledger) {
        this.loop = loop;
        this.link = link;
        this.limitMillis = limitMillis;
        this.ledger = ledger;
    }

    /** Sends the start if it is due. Returns when to look again, or {@link Timer#NEVER} if someone else will ask. */
    long review(RobotAction action, @Nullable String bootId) {
        long now = loop.now();
        if (action.deadline.expire(now)) {
            ledger.failOnceStopped(
                    action,
                    "the robot did not accept the action within " + limitMillis / 1000 + " s: "
                            + action.delivery.lastRefusal());
            return Timer.NEVER;
        }
        if (now >= action.sendAt) {
            if (action.owner == null || !action.owner.mayStart()) {
                return Timer.NEVER;
            }
            send(action, now, bootId);
        }
        return Math.min(action.sendAt, action.deadline.dueAt());
    }

    /** A start that is too large or too deep for a robot's server ends the connection instead of being refused. */
    void linkLost(RobotAction action) {
        action.unseenSince =
                Math.max(action.unseenSince, link.heardAt() == Timer.NEVER ? Long.MIN_VALUE : link.heardAt());
        if (action.stage() == ActionStage.STARTING && action.delivery.linkBroke(loop.now())) {
            ledger.failOnceStopped(action, "the link broke each time that the start was sent: " + link.problem());
        }
    }

    /** Whether the robot may have run the action and forgotten it since. It keeps ended ones only for so long. */
    boolean mayBeForgotten(RobotAction action) {
        return link.traits().remembersStarts()
                ? action.unseenMillis(loop.now()) > limitMillis
                : action.delivery.mayHaveArrived();
    }

    /** Whether the robot can take this action on beside those of the {@code open} ones whose starts have left. */
    boolean hasRoom(RobotAction action, Collection<RobotAction> open) {
        int most = link.traits().concurrency();
        return open.size() <= most
                || action.stage() != ActionStage.UNSENT
                || open.stream()
                                .filter(other -> other.stage() != ActionStage.UNSENT)
                                .count()
                        < most;
    }

    private void send(RobotAction action, long now, @Nullable String bootId) {
        if (action.stage() == ActionStage.UNSENT) {
            action.bootId = bootId;
            action.unseenSince = now;
            action.tell(RobotAction.Owner::startSent);
        }
        action.apply(Event.SEND);
        action.delivery.sent(now);
        action.sendAt = now + Connection.DEADLINE.toMillis();
        action.deadline.set(Math.min(action.deadline.dueAt(), now + limitMillis));
        Start start = new Start(action.id, action.type, action.inputs, action.missionId, link.epoch(), action.bootId);
        link.send(connection -> connection.start(start), answer -> answered(action, answer), () -> unanswered(action));
    }

    /** No answer will come from the robot. The start may have arrived all the same, and is repeated soon. */
    private void unanswered(RobotAction action) {
        if (action.stage() == ActionStage.STARTING) {
            action.sendAt = Math.min(action.sendAt, loop.now() + action.delivery.nextRetryMillis());
            ledger.review();
        }
    }

    private void answered(RobotAction action, Answer answer) {
        if (answer.kind() == Answer.Kind.IN_DOUBT) {
            action.delivery.refused(answer.message());
            unanswered(action);
            return;
        }
        action.delivery.answered();
        if (!action.allows(Event.ACCEPT)) {
            return;
        }
        if (answer.kind() == Answer.Kind.ACCEPTED) {
            ledger.accept(action);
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
                ledger.deny(action, refusal);
            } else if (!withdrawing) {
                // Another copy of the start may have got through.
                ledger.failOnceStopped(action, refusal);
            }
        }
        ledger.review();
    }
}
