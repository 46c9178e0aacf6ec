package dev.sortie.exploration;

import dev.sortie.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** A small random tree with random rules. Each rule is given twice: as a script, and as Java for the brute force. */
record RandomCase(String xml, boolean cancel, List<Rule> rules) {
    static final int PERIOD = 2;
    static final List<String> ACTIONS = List.of("Drive", "Lift");
    static final List<String> CONDITIONS = List.of("Clear", "Ready");
    static final List<Integer> LEVELS = List.of(10, 80);
    static final Map<String, Object> BLACKBOARD = Map.of("n", 0, "code", 0);

    /** Its test is given the value of each name that a rule can read. */
    record Claim(String script, Predicate<ToDoubleFunction<String>> test) {}

    record Rule(String name, boolean atEnd, Claim claim) {}

    static RandomCase of(long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        String body = "";
        while (!body.contains("<Drive")
                || StringUtils.countMatches(body, '<') < 7
                || StringUtils.countMatches(body, '<') > 22) {
            body = node(random, 3);
        }
        String xml = Trees.file(
                body,
                "<TreeNodesModel><Action ID='Drive'/><Action ID='Lift'><output_port name='code'/></Action>"
                        + "<Condition ID='Clear'/><Condition ID='Ready'/></TreeNodesModel>");
        List<String> names = new ArrayList<>(List.of("n", "code", "mission.canceled"));
        ACTIONS.stream()
                .filter(type -> xml.contains("<" + type))
                .forEach(type -> names.addAll(List.of("started." + type, "running." + type, "succeeded." + type)));
        CONDITIONS.stream().filter(type -> xml.contains("<" + type)).forEach(type -> names.add("robot." + type));
        List<Rule> rules = IntStream.range(0, random.nextInt(4))
                .mapToObj(index ->
                        new Rule("rule " + index, random.nextInt(3) == 0, claim(random, names, random.nextInt(2, 4))))
                .toList();
        return new RandomCase(xml, random.nextInt(3) == 0, rules);
    }

    boolean has(String text) {
        return xml.contains(text);
    }

    Map<String, Object> request() {
        Map<String, Object> request =
                new HashMap<>(Map.of("blackboard", BLACKBOARD, "tickPeriodMs", PERIOD, "cancel", cancel));
        request.put("telemetry", has("robot.level") ? Map.of("level", LEVELS) : Map.of());
        request.put("outputs", has("code='{code}'") ? Map.of("Lift", Map.of("code", List.of(0, 1))) : Map.of());
        request.put(
                "rules",
                rules.stream()
                        .map(rule -> Map.of(
                                "name",
                                rule.name(),
                                rule.atEnd() ? "atEnd" : "always",
                                rule.claim().script()))
                        .toList());
        return request;
    }

    /** One of several terms must be true. Most are negated, so that a rule survives the first ticks. */
    private static Claim claim(RandomGenerator random, List<String> names, int terms) {
        String name = names.get(random.nextInt(names.size()));
        boolean negated = random.nextInt(4) > 0;
        Claim term = new Claim((negated ? "!" : "") + name, facts -> negated == (facts.applyAsDouble(name) == 0));
        if (terms == 1) {
            return term;
        }
        Claim rest = claim(random, names, terms - 1);
        return new Claim(term.script() + " || " + rest.script(), term.test().or(rest.test()));
    }

    private static String node(RandomGenerator random, int depth) {
        if (depth == 0 || random.nextInt(depth == 3 ? 50 : 4) == 0) {
            return tag(random, leaf(random), "");
        }
        String first = node(random, depth - 1);
        if (random.nextInt(5) < 3) {
            String control = pick(
                    random,
                    "Sequence",
                    "Sequence",
                    "Fallback",
                    "ReactiveSequence",
                    "ReactiveFallback",
                    "Parallel",
                    "Parallel success_count='1'",
                    "ParallelAll",
                    "IfThenElse",
                    "WhileDoElse",
                    "SequenceWithMemory",
                    "PipelineSequence",
                    "RecoveryNode",
                    "TryCatch",
                    "Finally",
                    "Finally");
            return tag(random, control, first + node(random, depth - 1));
        }
        int ms = random.nextInt(1, 9);
        String decorator = pick(
                random,
                "Inverter",
                "ForceSuccess",
                "RetryUntilSuccessful num_attempts='2'",
                "Repeat num_cycles='2'",
                "KeepRunningUntilFailure",
                "RetryUntilSuccessful num_attempts='-1'",
                "RunOnce",
                "Uninterruptible",
                "Timeout msec='" + ms + "'",
                "Timeout msec='" + ms + "'",
                "Timeout msec='" + ms + "'",
                "Delay delay_msec='" + (ms - 1) + "'",
                "Throttle min_interval_ms='" + ms + "'",
                "RateController hz='250'",
                "SkipUnlessUpdated entry='n'",
                "WaitValueUpdate entry='code'",
                "RestartOnChange entry='{robot.level}'");
        return tag(random, decorator, first);
    }

    private static String leaf(RandomGenerator random) {
        return pick(
                random,
                "Drive",
                "Drive",
                "Drive",
                "Lift",
                "Lift",
                "Lift code='{code}'",
                "Clear",
                "Clear",
                "Ready",
                "Sleep msec='" + random.nextInt(1, 9) + "'",
                "Sleep msec='" + random.nextInt(1, 9) + "'",
                "Script code='n := 1 - n'",
                "ScriptCondition code='robot.level &gt; 50'",
                "ScriptCondition code='code == 1'",
                "ScriptCondition code='1 / (2 - n - code) &gt; 0'",
                "WasEntryUpdated entry='robot.level'");
    }

    private static String tag(RandomGenerator random, String head, String children) {
        String guard = random.nextInt(8) > 0
                ? ""
                : pick(
                        random,
                        " _skipIf='n == 1'",
                        " _while='robot.level &gt; 50'",
                        " _onHalted='n := 1'",
                        " _onHalted='n := 0'",
                        " _onSuccess='code := 1'",
                        " _failureIf='code == 1'",
                        " _successIf='n == 1'");
        return "<" + head + guard
                + (children.isEmpty() ? "/>" : ">" + children + "</" + StringUtils.substringBefore(head, ' ') + ">");
    }

    private static String pick(RandomGenerator random, String... options) {
        return options[random.nextInt(options.length)];
    }
}
