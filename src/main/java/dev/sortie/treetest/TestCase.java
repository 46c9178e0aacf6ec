package dev.sortie.treetest;

import static java.util.Objects.requireNonNull;

import dev.sortie.request.ExplorationRequest;
import dev.sortie.request.SimulationRequest;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.simulation.Scenario;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One test of a file, with what it takes over from the top of that file. */
record TestCase(String name, Item.Fields fields) {
    private static final List<String> OF_THE_TREE = List.of("tree", "files", "mainTree", "constants");

    /** Those of a simulation's fields that a test has no use for are left out. */
    private static final List<String> OF_A_SCENARIO = RequestBinder.keys(SimulationRequest.class).stream()
            .filter(key -> !OF_THE_TREE.contains(key)
                    && !Set.of("treeName", "treeVersion", "trace", "log").contains(key))
            .toList();

    private static final List<String> OF_AN_EXPLORATION = RequestBinder.keys(ExplorationRequest.class).stream()
            .filter(key -> !OF_THE_TREE.contains(key) && !key.startsWith("tree"))
            .toList();

    private static final List<String> KEYS = keys(List.of("expect"), OF_A_SCENARIO);
    private static final List<String> KEYS_WITH_RULES = keys(OF_AN_EXPLORATION);

    /** Not the file's telemetry, since an exploration would then try no other values. */
    private static final List<String> SHARED_WITH_RULES = keys(List.of("blackboard", "tickPeriodMs"));

    /** The tests of one document: those under {@code tests}, or else the document itself. */
    static List<TestCase> allIn(Item document) {
        if (document instanceof Item.Scalar && !document.isNull()) {
            throw document.bad("A test file has keys and values, such as 'tree' and 'expect'.");
        }
        List<TestCase> cases = new ArrayList<>();
        for (Item top : document.asList()) {
            Item.Fields suite = top.asFields("test");
            Item tests = suite.fields().get("tests");
            if (tests == null) {
                cases.add(of(new Item.Fields(suite.line(), Map.of()), suite));
                continue;
            }
            if (hasRules(suite)) {
                throw requireNonNull(suite.fields().get("rules"))
                        .bad("In a file with 'tests', 'rules' belongs to one of them.");
            }
            suite.refuseOthersThan(keys(KEYS, List.of("tests")));
            Item.Fields shared = ShortForms.expand(suite.only(KEYS));
            tests.asList().forEach(test -> cases.add(of(shared, test.asFields("tests"))));
        }
        return cases;
    }

    private static TestCase of(Item.Fields shared, Item.Fields own) {
        if (hasRules(own)) {
            own.only(KEYS).fields().forEach((key, item) -> {
                if (!KEYS_WITH_RULES.contains(key)) {
                    throw item.bad("A test with 'rules' tries every scenario, and so has no '" + key + "'.");
                }
            });
            own.refuseOthersThan(KEYS_WITH_RULES);
            return new TestCase(nameOf(own), merge(shared.only(SHARED_WITH_RULES), own));
        }
        own.refuseOthersThan(keys(KEYS, List.of("rules", "tests")));
        if (own.fields().containsKey("tests")) {
            throw own.bad("A test cannot have 'tests' of its own.");
        }
        return new TestCase(nameOf(own), merge(shared, ShortForms.expand(own)));
    }

    @SafeVarargs
    private static List<String> keys(List<String>... more) {
        List<String> keys = new ArrayList<>(List.of("name", "description"));
        keys.addAll(OF_THE_TREE);
        for (List<String> each : more) {
            keys.addAll(each);
        }
        return keys;
    }

    private static boolean hasRules(Item.Fields test) {
        return test.fields().containsKey("rules");
    }

    boolean explores() {
        return hasRules(fields);
    }

    ExplorationRequest exploration() {
        return RequestBinder.bind(fields.only(OF_AN_EXPLORATION), ExplorationRequest.class);
    }

    Scenario scenario() {
        try {
            return RequestBinder.bind(fields.only(OF_A_SCENARIO), SimulationRequest.class)
                    .scenario();
        } catch (ScriptException e) {
            throw fields.bad(StringUtils.capitalize(e.getMessage()) + ".");
        }
    }

    /** The line of the name in the scenario that a message quotes last, or else of the test. */
    int lineOf(String message) {
        String complaint = StringUtils.substringBefore(message, " Did you mean");
        return Stream.of("actions", "conditions", "telemetry", "answers", "outputs", "rules")
                .flatMap(key -> Stream.ofNullable(fields.get(key)))
                .flatMap(TestCase::names)
                .filter(name -> complaint.contains(Values.describe(name.getKey())))
                .max(Comparator.comparingInt(name -> complaint.lastIndexOf(Values.describe(name.getKey()))))
                .map(Map.Entry::getValue)
                .orElse(fields.line());
    }

    private static Stream<Map.Entry<String, Integer>> names(Item item) {
        if (item instanceof Item.Fields object) {
            return object.fields().entrySet().stream()
                    .flatMap(field -> Stream.concat(
                            Stream.of(Map.entry(field.getKey(), field.getValue().line())), names(field.getValue())));
        }
        return item instanceof Item.Scalar scalar
                ? Stream.of(Map.entry(scalar.text(), item.line()))
                : item.asList().stream().flatMap(TestCase::names);
    }

    private static String nameOf(Item.Fields test) {
        Item name = test.get("name");
        return name == null ? "line " + test.line() : name.asText("name");
    }

    /** A test's timelines are added to the file's. Its maps replace the file's key by key, and all else as a whole. */
    private static Item.Fields merge(Item.Fields shared, Item.Fields own) {
        Map<String, Item> merged = new LinkedHashMap<>(shared.fields());
        own.fields()
                .forEach((key, item) -> merged.merge(key, item, (first, second) -> {
                    if (first instanceof Item.Fields under && second instanceof Item.Fields over) {
                        Map<String, Item> both = new LinkedHashMap<>(under.fields());
                        both.putAll(over.fields());
                        // An empty value takes back what the file has said.
                        both.entrySet()
                                .removeIf(field -> key.equals("expect")
                                        && field.getValue().isNull()
                                        && under.get(field.getKey()) != null);
                        return new Item.Fields(second.line(), both);
                    }
                    return ShortForms.TIMELINES.contains(key)
                            ? new Item.Items(
                                    second.line(),
                                    Stream.concat(first.asList().stream(), second.asList().stream())
                                            .toList())
                            : second;
                }));
        return new Item.Fields(own.line(), merged);
    }
}
