package dev.sortie.adapter.vda5050;

import dev.sortie.common.Refusal;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.Start;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The instant actions that one vehicle is carrying out for missions. */
final class InstantActions {
    private final VehicleProfile profile;
    private final Outbox outbox;
    private final StartAnswers answers;
    private final Map<String, InstantRun> runs = new LinkedHashMap<>();
    private boolean lostOne;

    InstantActions(VehicleProfile profile, Outbox outbox, StartAnswers answers) {
        this.profile = profile;
        this.outbox = outbox;
        this.answers = answers;
    }

    boolean isEmpty() {
        return runs.isEmpty();
    }

    boolean contains(String action) {
        return runs.containsKey(action);
    }

    /** Whether the vehicle no longer shows one that it had accepted. */
    boolean hasLostOne() {
        return lostOne;
    }

    void send(Start start, DeclaredAction declared, VehicleState state, long now) {
        try {
            profile.factsheet().requireFit(OrderKey.PREFIX + start.id());
            InstantRun run = new InstantRun(start.id(), state, now);
            run.send(outbox, start.type(), declared.arguments(start.inputs()));
            runs.put(start.id(), run);
        } catch (Refusal e) {
            answers.refuse(start.id(), e);
        }
    }

    /**
     * Takes over Sortie's actions that the state shows and that belong to no order.
     *
     * @param withEnded whether those that are over count too
     * @param order the one that is being followed, if any
     */
    void adopt(VehicleState state, long now, boolean withEnded, @Nullable OrderKey order, List<ActionStatus> statuses) {
        for (VehicleState.Task task : state.actions()) {
            if (!task.id().startsWith(OrderKey.PREFIX) || (!withEnded && (task.hasEnded() || task.hasFailed()))) {
                continue;
            }
            String action = task.id().substring(OrderKey.PREFIX.length());
            if (state.orderId().startsWith(task.id() + ".")
                    || (order != null && order.action().equals(action))) {
                continue;
            }
            DeclaredAction declared = profile.factsheet().actions().get(task.type());
            if (task.hasFailed() && (declared == null || declared.needsOrder())) {
                // It belonged to an order whose id is gone, and which may have been cancelled.
                statuses.add(ActionStatus.of(action, ActionState.CANCELED, task.describeFailure()));
            } else {
                runs.putIfAbsent(action, new InstantRun(action, state, now));
            }
        }
    }

    /** Answers the starts that the state settles, and adds the status of each accepted action. */
    void review(VehicleState state, List<ActionStatus> statuses) {
        Map.copyOf(runs).forEach((action, run) -> review(action, run, state, statuses));
    }

    private void review(String action, InstantRun run, VehicleState state, List<ActionStatus> statuses) {
        if (answers.isOpen(action)) {
            Answer answer = run.answer(state);
            if (answer == null) {
                return;
            }
            answers.give(action, answer);
            if (answer.kind() != Answer.Kind.ACCEPTED) {
                runs.remove(action);
                return;
            }
        }
        ActionStatus status = run.status(state);
        lostOne |= status == null;
        if (status != null) {
            statuses.add(status);
            if (status.state() != ActionState.RUNNING) {
                runs.remove(action);
            }
        }
    }
}
