package dev.sortie.adapter.vda5050;

import static dev.sortie.layout.Lenient.items;
import static dev.sortie.layout.Lenient.text;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** One entry of a state's errors. */
record VehicleError(String type, String level, String description, List<Reference> references) {
    private static final int MOST_DESCRIBED = 5;

    /** The types with which an order is rejected, in versions 2 and 3. */
    private static final Set<String> REJECTIONS = Set.of(
            "validationError",
            "orderError",
            "orderUpdateError",
            "noRouteError",
            "VALIDATION_FAILURE",
            "UNSUPPORTED_PARAMETER",
            "INVALID_ORDER_ACTION",
            "OTHER_ORDER_ACTIVE",
            "START_NODE_OUT_OF_RANGE",
            "NO_ROUTE_TO_TARGET",
            "MOBILE_ROBOT_NOT_AVAILABLE",
            "UNKNOWN_MAP_ID");

    record Reference(String key, String value) {}

    static VehicleError read(JsonNode error) {
        return new VehicleError(
                text(error, "errorType"),
                text(error, "errorLevel").toUpperCase(Locale.ROOT),
                text(error, "errorDescription"),
                items(error.path("errorReferences"))
                        .map(each -> new Reference(text(each, "referenceKey"), text(each, "referenceValue")))
                        .toList());
    }

    /** The last few, for a message. */
    static String describe(List<VehicleError> errors) {
        return errors.stream()
                .skip(Math.max(0, errors.size() - MOST_DESCRIBED))
                .map(error -> error.description.isEmpty() ? error.type : error.type + ": " + error.description)
                .distinct()
                .collect(Collectors.joining("; "));
    }

    /** The text, followed by the errors in brackets if there are any. */
    static String explain(String text, List<VehicleError> errors) {
        return errors.isEmpty() ? text : text + " (" + describe(errors) + ")";
    }

    boolean names(String id) {
        return references.stream().anyMatch(reference -> reference.value.equals(id));
    }

    boolean endsOrder() {
        return level.equals("FATAL") || level.equals("CRITICAL");
    }

    /** Whether it rejects an order without saying which. */
    boolean rejectsSomeOrder() {
        return REJECTIONS.contains(type)
                && !names(Outbox.INSTANT_ACTIONS)
                && references.stream()
                        .noneMatch(reference -> reference.key.equals("orderId") || reference.key.equals("actionId"));
    }

    boolean rejectsInstantMessage(long headerId) {
        return REJECTIONS.contains(type)
                && names(Outbox.INSTANT_ACTIONS)
                && references.contains(new Reference("headerId", Long.toString(headerId)));
    }
}
