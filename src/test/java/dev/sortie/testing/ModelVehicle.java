package dev.sortie.testing;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The state of a vehicle that follows the standard, in version 2 or 3. It does nothing by itself: whoever holds it hands it
 * messages, lets it take steps and publishes its state, and may change that state to give it a quirk.
 */
public final class ModelVehicle {
    public static final JsonMapper JSON = new JsonMapper();

    public final ObjectNode state = JSON.createObjectNode();
    public final ObjectNode position;
    private final boolean version3;
    private long headerId;

    public ModelVehicle(String version) {
        version3 = version.startsWith("3");
        state.put("version", version).put("orderId", "").put("orderUpdateId", 0).put("lastNodeId", "");
        state.put("lastNodeSequenceId", 0).put("driving", false).put("operatingMode", "AUTOMATIC");
        List.of("nodeStates", "edgeStates", "actionStates", "errors", "loads").forEach(state::putArray);
        position = state.putObject(version3 ? "mobileRobotPosition" : "agvPosition");
        position.put("x", 0)
                .put("y", 0)
                .put("theta", 0)
                .put("mapId", "hall")
                .put(version3 ? "localized" : "positionInitialized", true);
        state.putObject(version3 ? "powerSupply" : "batteryState")
                .put(version3 ? "stateOfCharge" : "batteryCharge", 80)
                .put("charging", false);
        state.putObject("safetyState")
                .put(version3 ? "activeEmergencyStop" : "eStop", "NONE")
                .put("fieldViolation", false);
    }

    public String nextState() {
        return state.put("headerId", headerId++).toString();
    }

    public String factsheet() {
        return """
                {"protocolFeatures": {"%s": [
                  {"actionType": "pick", "actionScopes": ["NODE"], "actionParameters": [
                    {"key": "loadType", "valueDataType": "STRING", "isOptional": false}, {"key": "height", "valueDataType": "NUMBER"}]},
                  {"actionType": "beep", "actionScopes": ["INSTANT"]},
                  {"actionType": "startCharging", "actionScopes": ["INSTANT", "NODE"]},
                  {"actionType": "cancelOrder", "actionScopes": ["INSTANT"]}]}}""".formatted(version3 ? "mobileRobotActions" : "agvActions");
    }

    public ArrayNode list(String name) {
        return state.withArrayProperty(name);
    }

    /** Takes a new order, or an update of the one that it has. */
    public void accept(JsonNode order) {
        boolean update = order.get("orderId").equals(state.get("orderId"));
        if (!update) {
            list("actionStates").removeAll();
            list("errors").removeAll();
        }
        state.set("orderId", order.get("orderId")).set("orderUpdateId", order.get("orderUpdateId"));
        for (String kind : List.of("node", "edge")) {
            ArrayNode left = list(kind + "States")
                    .removeIf(each -> !update || !each.get("released").asBoolean());
            order.get(kind + "s")
                    .valueStream()
                    .skip(update && kind.equals("node") ? 1 : 0)
                    .forEach(each -> {
                        left.add(each);
                        each.get("actions").forEach(action -> setAction("actionStates", action, "WAITING"));
                    });
        }
    }

    /** Arrives at the next node if that is released, and finishes the actions on the way. Returns whether it did. */
    public boolean step() {
        if (!list("nodeStates").path(0).path("released").asBoolean(false)) {
            return false;
        }
        JsonNode node = list("nodeStates").remove(0);
        if (node.get("sequenceId").asInt() > 0) {
            list("edgeStates")
                    .remove(0)
                    .get("actions")
                    .forEach(action -> setAction("actionStates", action, "FINISHED"));
            position.set("x", node.at("/nodePosition/x")).set("y", node.at("/nodePosition/y"));
        }
        node.get("actions").forEach(action -> setAction("actionStates", action, "FINISHED"));
        state.set("lastNodeId", node.get("nodeId")).set("lastNodeSequenceId", node.get("sequenceId"));
        state.put("driving", list("nodeStates").path(0).path("released").asBoolean(false));
        return true;
    }

    /** As after a cancel, or a switch to manual mode. */
    public void clearOrder() {
        list("nodeStates").removeAll();
        list("edgeStates").removeAll();
        list("actionStates")
                .valueStream()
                .filter(action -> List.of("WAITING", "RUNNING")
                        .contains(action.get("actionStatus").asString()))
                .forEach(action -> ((ObjectNode) action).put("actionStatus", "FAILED"));
        state.put("driving", false);
    }

    public void setInstantAction(JsonNode action, String status) {
        setAction(version3 ? "instantActionStates" : "actionStates", action, status);
    }

    public void setAction(String list, JsonNode action, String status) {
        list(list)
                .removeIf(each -> each.get("actionId").equals(action.get("actionId")))
                .addObject()
                .put("actionStatus", status)
                .put(version3 ? "actionResult" : "resultDescription", status.equals("FINISHED") ? "done" : "")
                .set("actionId", action.get("actionId"))
                .set("actionType", action.get("actionType"));
    }

    /** {@code references} are keys and values in turn. */
    public void addError(String type, String level, String... references) {
        ArrayNode list = list("errors")
                .addObject()
                .put("errorType", type)
                .put("errorLevel", level)
                .put("errorDescription", "as the vehicle puts it")
                .putArray("errorReferences");
        for (int i = 0; i < references.length; i += 2) {
            list.addObject().put("referenceKey", references[i]).put("referenceValue", references[i + 1]);
        }
    }
}
