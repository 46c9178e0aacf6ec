package dev.sortie.adapter.vda5050;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One instant action. It is sent once, as a vehicle would run a repeat again, and nothing can cancel it. */
final class InstantRun {
    private static final long ANSWER_MILLIS = 4000;

    private final String action;
    private final String id;
    private final VehicleState before;
    private final long sentAt;
    private long headerId = -1;

    InstantRun(String action, VehicleState before, long now) {
        this.action = action;
        this.before = before;
        id = OrderKey.PREFIX + action;
        sentAt = now;
    }

    void send(Outbox outbox, String type, Map<String, Object> parameters) {
        headerId = outbox.instant(id, type, parameters);
    }

    /** The answer to the start, or null if there is none yet. */
    @Nullable
    Answer answer(VehicleState state) {
        if (state.action(id) != null) {
            return Answer.ACCEPTED;
        }
        List<VehicleError> news = state.errorsNotIn(before.errors());
        List<VehicleError> named = news.stream()
                .filter(error -> error.names(id) || error.rejectsInstantMessage(headerId))
                .toList();
        if (!named.isEmpty()) {
            return Answer.refused(VehicleError.describe(named));
        }
        return state.receivedAt() - sentAt < ANSWER_MILLIS
                ? null
                : Answer.refused(VehicleError.explain(
                        "the vehicle did not acknowledge it; it is not sent again, as it may have run", news));
    }

    /** Once a state has shown it. Null if the vehicle has lost it. */
    @Nullable
    ActionStatus status(VehicleState state) {
        VehicleState.Task task = state.action(id);
        if (task == null) {
            return null;
        } else if (task.isFinished()) {
            return task.asSuccessOf(action);
        } else if (task.hasFailed()) {
            List<VehicleError> named =
                    state.errors().stream().filter(error -> error.names(id)).toList();
            return ActionStatus.of(action, ActionState.FAILED, VehicleError.explain(task.describeFailure(), named));
        }
        return ActionStatus.of(action, ActionState.RUNNING, "");
    }
}
