package dev.sortie.adapter.vda5050;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been seen of one order's actions. Vehicles drop them from their states, finished or not. */
final class OrderActions {
    /** Room for actions that a changed layout has added to an order under way. */
    private static final int MOST_UNEXPECTED = 1000;

    private final OrderKey key;
    private final String parts;
    private final Map<String, VehicleState.Task> lastSeen = new LinkedHashMap<>();
    private VehicleState.@Nullable Task failed;

    OrderActions(OrderKey key) {
        this.key = key;
        parts = OrderKey.partsOf(key.action());
    }

    /** A failure is final, unless a cancel brought it about: some vehicles then carry the action out after all. */
    void observe(VehicleState state, boolean underCancel) {
        shownIn(state).forEach(task -> {
            if (lastSeen.size() < key.actions() + MOST_UNEXPECTED || lastSeen.containsKey(task.id())) {
                lastSeen.put(task.id(), task);
            }
            if (failed == null && task.hasFailed() && !underCancel) {
                failed = task;
            }
        });
    }

    Stream<VehicleState.Task> shownIn(VehicleState state) {
        return state.actions().stream()
                .filter(task -> task.id().equals(key.actionId()) || task.id().startsWith(parts));
    }

    /** The action of an order on the spot, if it has been seen. */
    VehicleState.@Nullable Task main() {
        return lastSeen.get(key.actionId());
    }

    boolean areAllFinished() {
        return failed == null
                && lastSeen.size() >= (key.isDrive() ? key.actions() : 1)
                && lastSeen.values().stream().allMatch(VehicleState.Task::isFinished);
    }

    Optional<VehicleState.Task> firstFailed() {
        return Stream.concat(Stream.ofNullable(failed), lastSeen.values().stream())
                .filter(VehicleState.Task::hasFailed)
                .findFirst();
    }
}
