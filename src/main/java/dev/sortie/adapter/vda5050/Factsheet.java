package dev.sortie.adapter.vda5050;

import static dev.sortie.layout.Lenient.field;
import static dev.sortie.layout.Lenient.flag;
import static dev.sortie.layout.Lenient.items;
import static dev.sortie.layout.Lenient.number;
import static dev.sortie.layout.Lenient.text;
import static dev.sortie.layout.Lenient.whole;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.layout.Lenient;
import dev.sortie.robot.Report;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What Sortie needs of a vehicle's factsheet, in any version, with the actions from its options laid over it.
 *
 * @param loadSets for each type of load, the names of the sets that it is in
 */
record Factsheet(
        Map<String, DeclaredAction> actions,
        int maxNodes,
        int maxIdLength,
        boolean numericIds,
        long orderIntervalMillis,
        Map<String, Set<String>> loadSets) {
    private static final int MAX_ACTIONS = 500;
    private static final double LONGEST_ORDER_INTERVAL_SECONDS = 10;

    /** For a vehicle that has sent none. */
    static Factsheet of(VehicleSettings settings) {
        return read(Lenient.parse("{}"), settings);
    }

    static Factsheet read(JsonNode sheet, VehicleSettings settings) {
        Map<String, DeclaredAction> actions = new LinkedHashMap<>();
        Stream.concat(
                        items(field(sheet.path("protocolFeatures"), "agvActions", "mobileRobotActions"))
                                .limit(MAX_ACTIONS)
                                .map(DeclaredAction::read),
                        settings.actions().stream())
                .filter(DeclaredAction::isUsable)
                .forEach(action -> actions.put(action.type(), action));
        Map<String, Set<String>> loadSets = new HashMap<>();
        items(sheet.path("loadSpecification").path("loadSets"))
                .limit(MAX_ACTIONS)
                .forEach(set -> loadSets.computeIfAbsent(text(set, "loadType"), unused -> new HashSet<>())
                        .add(text(set, "setName")));
        JsonNode limits = sheet.path("protocolLimits");
        JsonNode strings = field(limits, "maxStringLens", "maximumStringLengths");
        double interval =
                requireNonNullElse(number(limits.path("timing"), "minOrderInterval", "minimumOrderInterval"), 0.0);
        return new Factsheet(
                actions,
                Math.max(2, limit(field(limits, "maxArrayLens", "maximumArrayLengths"), "order.nodes")),
                limit(strings, "idLen", "maximumIdLength"),
                flag(strings, false, "idNumericalOnly"),
                (long) (1000 * Math.max(0, Math.min(interval, LONGEST_ORDER_INTERVAL_SECONDS))),
                loadSets);
    }

    List<Report.Leaf> leaves(VehicleSettings settings) {
        List<Report.Leaf> leaves = new ArrayList<>(Planner.leaves(settings));
        VehicleTelemetry.CONDITIONS.keySet().stream()
                .sorted()
                .forEach(name -> leaves.add(new Report.Leaf(name, Report.Leaf.CONDITION, List.of())));
        actions.values().stream()
                .filter(action -> !VehicleTelemetry.CONDITIONS.containsKey(action.type()))
                .forEach(action -> leaves.add(action.leaf()));
        return leaves;
    }

    /** Throws {@link Refusal} if the vehicle would cut the id short or could not read it. */
    void requireFit(String id) {
        if (numericIds || id.length() > maxIdLength) {
            throw Refusal.invalid("its factsheet allows only ids "
                    + (numericIds ? "that are numbers" : "of " + maxIdLength + " characters")
                    + ", and Sortie needs a text of " + id.length());
        }
    }

    /** Zero stands for no limit. */
    private static int limit(JsonNode limits, String... names) {
        long limit = whole(limits, 0, names);
        return limit > 0 && limit < Integer.MAX_VALUE ? (int) limit : Integer.MAX_VALUE;
    }
}
