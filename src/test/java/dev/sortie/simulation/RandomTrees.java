package dev.sortie.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Seeded random trees of the built-in nodes. Each sets the entries that it reads: the numbers a, b and c, and the text
 * mode. No script of theirs can raise an error.
 */
public final class RandomTrees {
    public enum Feature {
        /** Sleep, Delay and Timeout, of up to 60 ms. */
        TIMERS,
        /** The nodes that BehaviorTree.CPP does not have. */
        OWN_NODES,
        /** Actions have the input goal and the output result, which must be a number. */
        PORTS,
        /** Shapes that may never end, such as an action before another under a reactive control. */
        ENDLESS
    }

    public static final List<String> NUMBERS = List.of("a", "b", "c");
    public static final List<String> MODES = List.of("go", "wait", "dock");

    private static final int MAX_DEPTH = 5;

    private final RandomGenerator random;
    private final List<String> actions;
    private final List<String> conditions;
    private final Set<Feature> features;
    private final List<String> subtrees = new ArrayList<>();

    private RandomTrees(RandomGenerator random, List<String> actions, List<String> conditions, Set<Feature> features) {
        this.random = random;
        this.actions = actions;
        this.conditions = conditions;
        this.features = features;
    }

    /** A tree that ends if its actions do and its conditions stop changing. There must be at least one action. */
    public static String xml(RandomGenerator random, List<String> actions, List<String> conditions) {
        return xml(random, actions, conditions, Set.of(Feature.TIMERS, Feature.OWN_NODES));
    }

    public static String xml(
            RandomGenerator random, List<String> actions, List<String> conditions, Set<Feature> features) {
        return new RandomTrees(random, actions, conditions, features).file();
    }

    private String file() {
        String body = control(random.nextInt(2, MAX_DEPTH), true);
        String ports = has(Feature.PORTS) ? "<input_port name=\"goal\"/><output_port name=\"result\"/>" : "";
        return "<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\"><Sequence>"
                + "<Script code=\"a := 0; b := 1; c := 2; mode := 'go'\"/>" + body + "</Sequence></BehaviorTree>"
                + String.join("", subtrees) + "<TreeNodesModel>"
                + actions.stream()
                        .map(id -> "<Action ID=\"" + id + "\">" + ports + "</Action>")
                        .collect(Collectors.joining())
                + conditions.stream()
                        .map(id -> "<Condition ID=\"" + id + "\"/>")
                        .collect(Collectors.joining())
                + "</TreeNodesModel></root>";
    }

    /** {@code maySkip} is false where a skipped node could keep a tree from ending. */
    private String node(int depth, boolean maySkip) {
        int kind = random.nextInt(10);
        if (depth <= 0 || kind < 3) {
            return leaf(maySkip);
        }
        return kind < 7 ? control(depth - 1, maySkip) : decorator(depth - 1, maySkip);
    }

    private String control(int depth, boolean maySkip) {
        boolean endless = has(Feature.ENDLESS);
        int count = random.nextInt(2, 5);
        Supplier<String> child = () -> node(depth, maySkip);
        Supplier<String> question = () -> endless && random.nextInt(3) == 0 ? child.get() : condition(maySkip);
        Supplier<String> sideBySide = () -> node(depth, endless);
        return switch (random.nextInt(12)) {
            case 0, 1, 2 ->
                tag(
                        pick("Sequence", "Sequence", "AsyncSequence", "SequenceWithMemory"),
                        "",
                        maySkip,
                        several(count, child));
            case 3, 4 -> tag(pick("Fallback", "Fallback", "AsyncFallback"), "", maySkip, several(count, child));
            case 5, 6 ->
                tag(
                        pick("ReactiveSequence", "ReactiveFallback"),
                        "",
                        maySkip,
                        several(count - 1, question) + child.get());
            case 7 ->
                tag(
                        "Parallel",
                        threshold("success_count", count) + threshold("failure_count", count),
                        maySkip,
                        several(count, sideBySide));
            case 8 ->
                random.nextBoolean()
                        ? tag("ParallelAll", threshold("max_failures", count), maySkip, several(count, sideBySide))
                        : tryCatch(random.nextInt(4) == 0, count, child, maySkip);
            case 9 -> tag("IfThenElse", "", maySkip, question.get() + several(random.nextInt(1, 3), child));
            case 10 ->
                tag(
                        "WhileDoElse",
                        "",
                        maySkip,
                        (endless ? question.get() : robotCondition("")) + several(random.nextInt(1, 3), child));
            default -> {
                boolean numeric = endless && random.nextBoolean();
                String cases = numeric
                        ? port("case_1", 0) + port("case_2", 1)
                        : port("case_1", pick(MODES)) + port("case_2", pick(MODES));
                yield tag(
                        "Switch2",
                        port("variable", numeric ? "{" + pick(NUMBERS) + "}" : "{mode}") + cases,
                        maySkip,
                        several(3, child));
            }
        };
    }

    /** No mission takes an action that is started on a halt. */
    private String tryCatch(boolean onHalt, int count, Supplier<String> child, boolean maySkip) {
        String work = several(count - 1, child);
        String handler = child.get();
        boolean acts = handler.contains("<SubTree") || actions.stream().anyMatch(id -> handler.contains("<" + id));
        return tag(
                "TryCatch", port("catch_on_halt", onHalt && (has(Feature.ENDLESS) || !acts)), maySkip, work + handler);
    }

    private String decorator(int depth, boolean maySkip) {
        boolean endless = has(Feature.ENDLESS);
        String child = node(depth, maySkip);
        List<Supplier<String>> kinds = new ArrayList<>();
        BiConsumer<String, String> offer = (type, ports) -> kinds.add(() -> tag(type, ports, maySkip, child));
        int times = endless && random.nextInt(4) == 0 ? -1 : random.nextInt(1, 4);
        offer.accept("Inverter", "");
        offer.accept(pick("ForceSuccess", "ForceSuccess", "ForceFailure"), "");
        offer.accept("Repeat", port("num_cycles", times));
        offer.accept("RetryUntilSuccessful", port("num_attempts", times));
        offer.accept("RunOnce", port("then_skip", maySkip && random.nextBoolean()));
        offer.accept(
                "Precondition",
                port("if", test())
                        + port(
                                "else",
                                pick(
                                        "FAILURE",
                                        "SUCCESS",
                                        maySkip ? "SKIPPED" : "FAILURE",
                                        endless ? "RUNNING" : "SUCCESS")));
        offer.accept("LoopDouble", port("queue", pick("1;2", "0;3;1")) + port("value", "{" + pick(NUMBERS) + "}"));
        kinds.add(() -> subtree(child, maySkip));
        if (has(Feature.TIMERS)) {
            offer.accept("Timeout", port("msec", millis()));
            offer.accept("Delay", port("delay_msec", millis()));
        }
        if (has(Feature.OWN_NODES)) {
            offer.accept("CachedCondition", port("keep", pick("SUCCESS", "ANY")));
            offer.accept(
                    "ForEach",
                    port("items", pick("[]", "[2]", "[0, 1, 2]")) + port("item", "{c}") + port("index", "{b}"));
            offer.accept("SkipUnlessUpdated", port("entry", pick(NUMBERS)) + port("reuse_result", true));
            offer.accept("Throttle", port("min_interval_ms", millis()));
        }
        if (endless) {
            offer.accept("KeepRunningUntilFailure", "");
            offer.accept(pick("SkipUnlessUpdated", "WaitValueUpdate"), port("entry", pick(NUMBERS)));
        }
        return pick(kinds).get();
    }

    private String subtree(String body, boolean maySkip) {
        String id = "Part" + subtrees.size();
        subtrees.add("<BehaviorTree ID=\"" + id + "\">" + body + "</BehaviorTree>");
        String ports = random.nextBoolean()
                ? port("_autoremap", true)
                : port("a", "{b}") + port("b", "{a}") + port("c", "{=}") + port("mode", "{mode}");
        return tag("SubTree", port("ID", id) + ports, maySkip, "");
    }

    private String leaf(boolean maySkip) {
        int kind = random.nextInt(10);
        if (kind < 2) {
            return condition(maySkip);
        }
        if (kind == 2) {
            return tag("Script", port("code", assignment()), maySkip, "");
        }
        if (kind == 3 && has(Feature.TIMERS)) {
            return tag("Sleep", port("msec", millis()), maySkip, "");
        }
        String ports = has(Feature.PORTS) && random.nextBoolean()
                ? port("goal", pick("{a}", "{mode}", "home")) + port("result", "{" + pick(NUMBERS) + "}")
                : "";
        return tag(pick(actions), ports, maySkip, "");
    }

    private String condition(boolean maySkip) {
        return switch (random.nextInt(8)) {
            case 0, 1 -> tag("ScriptCondition", port("code", test()), maySkip, "");
            case 2 -> tag(pick("AlwaysSuccess", "AlwaysFailure"), "", maySkip, "");
            case 3 ->
                has(Feature.ENDLESS)
                        ? tag("WasEntryUpdated", port("entry", pick(NUMBERS)), maySkip, "")
                        : robotCondition("");
            default -> robotCondition(guards(maySkip));
        };
    }

    private String robotCondition(String guards) {
        return "<" + (conditions.isEmpty() ? "AlwaysSuccess" : pick(conditions)) + guards + "/>";
    }

    private String tag(String type, String ports, boolean maySkip, String children) {
        return "<" + type + ports + guards(maySkip) + (children.isEmpty() ? "/>" : ">" + children + "</" + type + ">");
    }

    private String guards(boolean maySkip) {
        String before = random.nextInt(8) > 0
                ? ""
                : port(
                        maySkip
                                ? pick("_skipIf", "_while", "_failureIf", "_successIf")
                                : pick("_failureIf", "_successIf"),
                        test());
        return before
                + (random.nextInt(8) > 0
                        ? ""
                        : port(pick("_onSuccess", "_onFailure", "_post", "_onHalted"), assignment()));
    }

    private String threshold(String name, int children) {
        return random.nextBoolean() ? "" : port(name, random.nextBoolean() ? -1 : random.nextInt(1, children + 1));
    }

    private String test() {
        return switch (random.nextInt(6)) {
            case 0 -> "mode " + pick("==", "!=") + " '" + pick(MODES) + "'";
            case 1 -> "(" + test() + ") " + pick("&amp;&amp;", "||") + " " + comparison();
            default -> comparison();
        };
    }

    private String comparison() {
        return pick(NUMBERS) + pick(" == ", " != ", " &lt; ", " &gt;= ") + random.nextInt(3);
    }

    private String assignment() {
        return switch (random.nextInt(5)) {
            case 0 -> pick(NUMBERS) + " += 1";
            case 1 -> pick(NUMBERS) + " = " + comparison() + " ? " + pick(NUMBERS) + " : 0";
            case 2 -> has(Feature.ENDLESS) ? "mode = '" + pick(MODES) + "'" : "c -= 1";
            default -> pick(NUMBERS) + " := " + random.nextInt(3);
        };
    }

    private int millis() {
        return random.nextInt(13) * 5;
    }

    private boolean has(Feature feature) {
        return features.contains(feature);
    }

    private String pick(String... options) {
        return pick(List.of(options));
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    private static String several(int count, Supplier<String> node) {
        return Stream.generate(node).limit(count).collect(Collectors.joining());
    }

    private static String port(String name, Object value) {
        return " " + name + "=\"" + value + "\"";
    }
}
