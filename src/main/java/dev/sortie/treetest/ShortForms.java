package dev.sortie.treetest;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes out a test's short forms: {@code Dock: FAILURE}, {@code PathClear: true} and {@code telemetry: {battery: 80}}. */
final class ShortForms {
    /** The keys whose values are lists of timed writes. */
    static final List<String> TIMELINES = List.of("telemetry", "writes");

    private ShortForms() {}

    static Item.Fields expand(Item.Fields test) {
        Map<String, Item> expanded = new LinkedHashMap<>(test.fields());
        expanded.computeIfPresent("actions", (key, leaves) -> expandEach(leaves.asFields(key), "status"));
        expanded.computeIfPresent("conditions", (key, leaves) -> expandEach(leaves.asFields(key), "value"));
        for (String key : TIMELINES) {
            if (test.get(key) instanceof Item.Fields values
                    && !values.fields().containsKey("atMs")
                    && !values.fields().keySet().containsAll(List.of("key", "value"))) {
                List<Item> writes = new ArrayList<>();
                values.fields()
                        .forEach((name, value) -> writes.add(new Item.Fields(
                                value.line(),
                                Map.of(
                                        "key",
                                        new Item.Scalar(value.line(), value.line(), name, true),
                                        "value",
                                        value))));
                expanded.put(key, new Item.Items(values.line(), writes));
            }
        }
        return new Item.Fields(test.line(), expanded);
    }

    private static Item expandEach(Item.Fields leaves, String key) {
        Map<String, Item> expanded = new LinkedHashMap<>();
        leaves.fields()
                .forEach((leaf, steps) -> expanded.put(
                        leaf,
                        new Item.Items(
                                steps.line(),
                                (steps instanceof Item.Items list ? list.items() : List.of(steps))
                                        .stream()
                                                .map(step -> step instanceof Item.Scalar
                                                        ? new Item.Fields(step.line(), Map.of(key, step))
                                                        : step)
                                                .toList())));
        return new Item.Fields(leaves.line(), expanded);
    }
}
