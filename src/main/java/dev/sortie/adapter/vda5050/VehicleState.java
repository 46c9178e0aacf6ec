package dev.sortie.adapter.vda5050;

import static dev.sortie.layout.Lenient.field;
import static dev.sortie.layout.Lenient.flag;
import static dev.sortie.layout.Lenient.items;
import static dev.sortie.layout.Lenient.number;
import static dev.sortie.layout.Lenient.text;
import static dev.sortie.layout.Lenient.whole;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.layout.Spot;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.script.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One state message of any version, read leniently.
 *
 * @param receivedAt Sortie's own time. Vehicles' clocks and time stamps are not trusted
 * @param actions those of the order and the instant ones
 * @param loads null if the vehicle cannot tell
 */
record VehicleState(
        long receivedAt,
        long headerId,
        String version,
        String orderId,
        long orderUpdateId,
        String lastNodeId,
        long lastNodeSequenceId,
        List<Element> nodes,
        List<Element> edges,
        List<Task> actions,
        int endedInstantActions,
        List<VehicleError> errors,
        @Nullable Pose pose,
        @Nullable Double speed,
        double turnRate,
        boolean driving,
        boolean paused,
        boolean newBaseRequest,
        @Nullable List<Load> loads,
        @Nullable Double battery,
        boolean charging,
        String operatingMode,
        String eStop,
        boolean fieldViolation) {
    // What a standing vehicle's sensors may show as noise.
    private static final double STANDSTILL_METRES = 0.05;
    private static final double STANDSTILL_RADIANS = 0.05;
    private static final double STANDSTILL_METRES_A_SECOND = 0.02;
    private static final double STANDSTILL_RADIANS_A_SECOND = 0.02;

    /** A node or an edge that is still to be traversed. */
    record Element(String id, long sequenceId, boolean released) {}

    /** The state of one action. */
    record Task(String id, String type, String status, String result) {
        boolean isFinished() {
            return status.equals("FINISHED");
        }

        boolean hasEnded() {
            return isFinished() || status.equals("FAILED");
        }

        /** A retriable action waits for a decision that a tree makes by starting another. */
        boolean hasFailed() {
            return status.equals("FAILED") || status.equals("RETRIABLE");
        }

        ActionStatus asSuccessOf(String action) {
            return new ActionStatus(action, ActionState.SUCCEEDED, null, Map.of(DeclaredAction.RESULT, result), "");
        }

        String describeFailure() {
            return StringUtils.defaultIfEmpty(type, "the action") + " failed" + (result.isEmpty() ? "" : ": " + result);
        }
    }

    record Pose(Spot spot, double theta, String map, boolean localized) {}

    record Load(String id, String type, String position) {}

    /** Returns null for a message that is no state at all, which must not pass for that of an idle vehicle. */
    static @Nullable VehicleState read(JsonNode state, long now) {
        if (field(state, "orderId", "nodeStates", "operatingMode").isMissingNode()) {
            return null;
        }
        JsonNode power = field(state, "batteryState", "powerSupply");
        JsonNode safety = state.path("safetyState");
        JsonNode velocity = state.path("velocity");
        List<Task> instant = tasks(state.path("instantActionStates"));
        return new VehicleState(
                now,
                whole(state, 0, "headerId"),
                text(state, "version"),
                text(state, "orderId"),
                whole(state, 0, "orderUpdateId"),
                text(state, "lastNodeId"),
                whole(state, 0, "lastNodeSequenceId"),
                elements(state.path("nodeStates"), "nodeId"),
                elements(state.path("edgeStates"), "edgeId"),
                Stream.concat(tasks(state.path("actionStates")).stream(), instant.stream())
                        .toList(),
                (int) instant.stream().filter(Task::hasEnded).count(),
                items(state.path("errors")).map(VehicleError::read).toList(),
                pose(field(state, "agvPosition", "mobileRobotPosition")),
                velocity.isEmpty()
                        ? null
                        : Double.valueOf(
                                Math.min(Math.hypot(orZero(velocity, "vx"), orZero(velocity, "vy")), Double.MAX_VALUE)),
                Math.abs(orZero(velocity, "omega")),
                flag(state, false, "driving"),
                flag(state, false, "paused"),
                flag(state, false, "newBaseRequest"),
                state.path("loads").isArray()
                        ? items(state.path("loads"))
                                .map(load -> new Load(
                                        text(load, "loadId"), text(load, "loadType"), text(load, "loadPosition")))
                                .toList()
                        : null,
                number(power, "batteryCharge", "stateOfCharge"),
                flag(power, false, "charging"),
                word(text(state, "operatingMode"), "AUTOMATIC"),
                word(text(safety, "eStop", "activeEmergencyStop"), "NONE"),
                flag(safety, false, "fieldViolation"));
    }

    boolean isAutomatic() {
        return operatingMode.equals("AUTOMATIC") || operatingMode.equals("SEMIAUTOMATIC");
    }

    /** Where it is, if it knows. */
    @Nullable
    Pose position() {
        return pose != null && pose.localized ? pose : null;
    }

    boolean hasMovedSince(VehicleState earlier) {
        Pose before = earlier.position();
        Pose after = position();
        return before != null
                && after != null
                && (before.spot.distanceTo(after.spot) > STANDSTILL_METRES
                        || Math.abs(Spot.normalize(after.theta - before.theta)) > STANDSTILL_RADIANS);
    }

    boolean hasVelocity() {
        return (speed != null && speed > STANDSTILL_METRES_A_SECOND) || turnRate > STANDSTILL_RADIANS_A_SECOND;
    }

    /** A vehicle that follows a line may report no position, and is then known by its last node. */
    boolean isLocalized() {
        return pose != null ? pose.localized : !lastNodeId.isEmpty();
    }

    /** Some vehicles go on listing the node at which their order ended. */
    boolean hasRouteLeft() {
        return !edges.isEmpty() || nodes.stream().anyMatch(node -> node.sequenceId != lastNodeSequenceId);
    }

    /** If an action is listed twice, as a repeated cancel may be, the entry that has ended counts. */
    @Nullable
    Task action(String id) {
        return actions.stream()
                .filter(task -> task.id.equals(id))
                .max(Comparator.comparing(Task::hasEnded))
                .orElse(null);
    }

    /** Why it takes no command now, or null. */
    @Nullable
    String whyNotAutomatic() {
        return isAutomatic() ? null : "the vehicle is in " + operatingMode + " mode";
    }

    /** Why it takes no order now, or null. */
    @Nullable
    String whyNotReady() {
        List<VehicleError> fatal =
                errors.stream().filter(error -> error.level().equals("FATAL")).toList();
        if (!isAutomatic()) {
            return whyNotAutomatic();
        } else if (!eStop.equals("NONE") || fieldViolation) {
            return whyHeld();
        } else if (!fatal.isEmpty()) {
            return "the vehicle reports " + VehicleError.describe(fatal);
        } else if (hasRouteLeft() || driving) {
            return "the vehicle is busy with the order " + Values.describe(orderId);
        } else if (pose != null && !pose.localized) {
            return "the vehicle does not know its position";
        }
        // Some vehicles refuse orders while an instant action runs, and some leave a request waiting for ever.
        return actions.stream()
                .filter(task -> !task.hasEnded() && !Outbox.isHousekeeping(task))
                .map(task -> "the vehicle is busy with the action "
                        + Values.describe(task.type.isEmpty() ? task.id : task.type))
                .findFirst()
                .orElse(null);
    }

    /** What keeps it from moving, or nothing. */
    String whyHeld() {
        if (!eStop.equals("NONE")) {
            return "the vehicle's emergency stop is active";
        } else if (fieldViolation) {
            return "something is in the vehicle's protective field";
        }
        return paused ? "the vehicle is paused" : requireNonNullElse(whyNotAutomatic(), "");
    }

    List<VehicleError> errorsNotIn(List<VehicleError> earlier) {
        Map<VehicleError, Integer> known = new HashMap<>();
        earlier.forEach(error -> known.merge(error, 1, Integer::sum));
        // Errors pile up, so a second one that equals the first is new.
        return errors.stream()
                .filter(error -> known.merge(error, -1, Integer::sum) < 0)
                .toList();
    }

    private static List<Element> elements(JsonNode list, String id) {
        return items(list)
                .map(each -> new Element(text(each, id), whole(each, 0, "sequenceId"), flag(each, true, "released")))
                .toList();
    }

    private static List<Task> tasks(JsonNode list) {
        return items(list)
                .map(each -> new Task(
                        text(each, "actionId"),
                        text(each, "actionType"),
                        word(text(each, "actionStatus"), "WAITING"),
                        text(each, "resultDescription", "actionResult")))
                .toList();
    }

    private static @Nullable Pose pose(JsonNode position) {
        Double x = number(position, "x");
        Double y = number(position, "y");
        boolean localized = flag(position, true, "positionInitialized", "localized");
        if (x == null || y == null) {
            return localized ? null : new Pose(new Spot(0, 0), 0, "", false);
        }
        return new Pose(new Spot(x, y), orZero(position, "theta"), text(position, "mapId"), localized);
    }

    private static double orZero(JsonNode object, String name) {
        return requireNonNullElse(number(object, name), 0.0);
    }

    private static String word(String written, String absent) {
        return written.isEmpty() ? absent : written.toUpperCase(Locale.ROOT);
    }
}
