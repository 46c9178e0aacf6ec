package dev.sortie.treetest;

import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.script.Values;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks the keys that the tests of one file give under {@code blackboard}, {@code writes} and {@code telemetry}. One that
 * nothing reads leaves a test trying another case than its author meant.
 */
final class GivenKeys {
    private static final String TELEMETRY = "telemetry";
    private static final int MAX_NOTES = 20;

    private record Key(String section, String name, int line) {
        boolean isTelemetry() {
            return section.equals(TELEMETRY);
        }
    }

    private final Path file;
    private final List<TestCase> cases;
    private final TestTrees trees;
    private final Function<TestCase, Programs> programs;
    private final IdentityHashMap<TestCase, Optional<UsedKeys>> usedByTest = new IdentityHashMap<>();
    private final IdentityHashMap<TestCase, Set<Key>> keysByTest = new IdentityHashMap<>();

    GivenKeys(Path file, List<TestCase> cases, TestTrees trees, Function<TestCase, Programs> programs) {
        this.file = file;
        this.cases = cases;
        this.trees = trees;
        this.programs = programs;
    }

    /** Throws {@link BadTestFile} for a key that is like one that the tree uses. Returns notes on the other unused ones. */
    List<String> check(TestCase test) {
        List<String> notes = new ArrayList<>();
        for (Key key : keysOf(test)) {
            if (!isUsed(key, test)
                    && cases.stream().noneMatch(other -> keysOf(other).contains(key) && isUsed(key, other))) {
                String complaint = "'" + key.section() + "' sets " + Values.describe(key.name())
                        + ", which the tree does not use.";
                String advice = used(test).orElseThrow().advice(key.name(), key.isTelemetry());
                if (advice != null) {
                    throw new BadTestFile(key.line(), complaint + " " + advice);
                }
                if (notes.size() < MAX_NOTES) {
                    notes.add(TestRunner.nameOf(file) + ":" + key.line() + ": " + complaint);
                }
            }
        }
        return notes;
    }

    private boolean isUsed(Key key, TestCase test) {
        return used(test).map(used -> used.has(key.name(), key.isTelemetry())).orElse(true);
    }

    private Optional<UsedKeys> used(TestCase test) {
        return usedByTest.computeIfAbsent(test, this::load);
    }

    /** Without the test's {@code conditions}, which would hide the telemetry that a palette's scripts read. */
    private Optional<UsedKeys> load(TestCase test) {
        Set<String> telemetry =
                keysOf(test).stream().filter(Key::isTelemetry).map(Key::name).collect(Collectors.toSet());
        try {
            Program program = programs.apply(test)
                    .check(
                            trees.of(file, test.fields()),
                            new Target(Target.Mode.DRY_RUN_WITH_TELEMETRY, Map.of(), telemetry))
                    .require();
            return Optional.of(new UsedKeys(program, namesInRules(test)));
        } catch (BadTestFile | InvalidTreeException reportedWhenItsTestRuns) {
            return Optional.empty();
        }
    }

    private static Set<String> namesInRules(TestCase test) {
        return !test.explores()
                ? Set.of()
                : test.exploration().exploration().rules().stream()
                        .flatMap(rule ->
                                Stream.concat(Stream.ofNullable(rule.always()), Stream.ofNullable(rule.atEnd())))
                        .flatMap(script -> Arrays.stream(script.split("(?U)[^\\w.]+", 0)))
                        .collect(Collectors.toSet());
    }

    private Set<Key> keysOf(TestCase test) {
        return keysByTest.computeIfAbsent(test, GivenKeys::read);
    }

    private static Set<Key> read(TestCase test) {
        Set<Key> keys = new LinkedHashSet<>();
        for (String section : List.of("blackboard", "writes", TELEMETRY)) {
            boolean isTimeline = !test.explores() && !section.equals("blackboard");
            Item given = test.fields().get(section);
            for (Item item : given == null ? List.<Item>of() : given.asList()) {
                if (item instanceof Item.Fields values && !isTimeline) {
                    values.fields().forEach((name, value) -> keys.add(new Key(section, name, value.line())));
                } else if (item instanceof Item.Fields write && write.get("key") instanceof Item.Scalar name) {
                    keys.add(new Key(section, name.text(), name.line()));
                }
            }
        }
        return keys;
    }
}
