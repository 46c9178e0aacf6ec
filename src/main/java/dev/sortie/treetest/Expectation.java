package dev.sortie.treetest;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.EntryName;
import dev.sortie.engine.Failure;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Values;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.MainInputs;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.analysis.HaltHandlers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a test says under {@code expect}, held against a run. */
final class Expectation {
    private static final List<String> KEYS =
            List.of("commands", "started", "notStarted", "status", "message", "blackboard");
    private static final List<String> STATUSES =
            List.of("SUCCESS", "FAILURE", "SKIPPED", "CANCELED", "ERROR", "RUNNING", "PAUSED");

    /** A run may end so only if its test says that it should. */
    private static final Set<String> ONLY_IF_EXPECTED = Set.of("ERROR", "RUNNING", "PAUSED");

    /** The warnings of a simulation for which a mission is refused. */
    private static final Set<String> REFUSALS = Set.of(MainInputs.MISSING, HaltHandlers.CODE);

    private final Item.Fields expected;
    private final int testLine;

    Expectation(Item.Fields test) {
        Item given = test.get("expect");
        expected = given == null ? new Item.Fields(test.line(), Map.of()) : given.asFields("expect");
        expected.refuseOthersThan(KEYS);
        testLine = test.line();
        if (KEYS.stream().allMatch(key -> expected.get(key) == null)) {
            throw test.bad("The test checks nothing. Give it 'expect' with one of " + String.join(", ", KEYS)
                    + ", or give it 'rules'.");
        }
        expected.fields().forEach((key, item) -> {
            if (item.isNull()) {
                throw item.bad("'" + key + "' needs a value.");
            }
        });
    }

    /** The first difference, with causes before their effects. Null if there is none. */
    @Nullable
    Mismatch check(Simulator.Finished run) {
        SimulationResult result = run.result();
        ExpectedCommands commands = new ExpectedCommands(run.tree().program(), requireNonNull(result.commands()));
        List<@Nullable Mismatch> ofCommands = Arrays.asList(
                ifGiven("commands", commands::checkAll),
                ifGiven("notStarted", commands::checkNever),
                ifGiven("started", commands::checkInOrder));
        Mismatch status = status(result);
        // An error cuts a run short, and so explains the commands that are missing.
        return Stream.of(
                        Arrays.asList(
                                refusal(result.diagnostics()),
                                unscripted(result),
                                result.error() != null ? status : null),
                        ofCommands,
                        Arrays.asList(
                                status,
                                ifGiven("message", text -> message(text, result)),
                                ifGiven("blackboard", entries -> blackboard(entries, run.tree()))))
                .flatMap(List::stream)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Mismatch ifGiven(String key, Function<Item, @Nullable Mismatch> check) {
        Item given = expected.get(key);
        return given == null ? null : check.apply(given);
    }

    private @Nullable Mismatch refusal(List<Diagnostic> diagnostics) {
        return diagnostics.stream()
                .filter(found -> REFUSALS.contains(found.code()))
                .findFirst()
                .map(found -> new Mismatch(testLine, "A mission would be refused.", Mismatch.withPlace(found)))
                .orElse(null);
    }

    private @Nullable Mismatch unscripted(SimulationResult result) {
        if (result.unscripted().isEmpty()) {
            return null;
        }
        String types = Spelling.list(result.unscripted().stream()
                .map(SimulationResult.NodePlace::type)
                .distinct()
                .toList());
        return new Mismatch(
                testLine,
                "The test does not say what happens in " + types
                        + ". Script each under 'actions' or 'conditions', or give the telemetry that it reads.",
                result.unscripted().stream()
                        .map(leaf -> leaf.file() + ":" + leaf.line() + ": " + leaf.node())
                        .toList());
    }

    private @Nullable Mismatch status(SimulationResult result) {
        Item given = expected.get("status");
        String wanted = given == null ? null : RequestBinder.oneOf(given, STATUSES, "status");
        if (wanted == null ? !ONLY_IF_EXPECTED.contains(result.status()) : wanted.equals(result.status())) {
            return null;
        }
        String got = switch (result.status()) {
            case "RUNNING", "PAUSED" ->
                "the run was still " + result.status() + " after " + result.ticks() + " ticks. Is maxTicks too low?";
            default -> "the run ended in " + result.status() + ".";
        };
        return new Mismatch(
                given == null ? expected.line() : given.line(),
                (wanted == null ? "No status is expected" : "Expected " + wanted) + ", but " + got,
                Stream.ofNullable(result.cause()).map(Failure::message).toList());
    }

    private static @Nullable Mismatch message(Item part, SimulationResult result) {
        Failure cause = result.cause();
        return cause != null && cause.message().contains(part.asText("message"))
                ? null
                : new Mismatch(
                        part.line(),
                        "Expected a failure with " + Values.describe(part.asText("message")) + " in its message, but "
                                + (cause == null ? "there was none." : "it is: " + cause.message()));
    }

    private static @Nullable Mismatch blackboard(Item entries, TreeState tree) {
        Set<String> known = new TreeSet<>();
        tree.forEachEntry((name, slot) -> {
            if (name.scope() == EntryName.MAIN) {
                known.add(name.key());
            }
        });
        for (Map.Entry<String, Item> entry :
                entries.asFields("blackboard").fields().entrySet()) {
            String key = entry.getKey();
            Object value = tree.read(new EntryName(EntryName.MAIN, key));
            if (!known.contains(key) && !known.contains(StringUtils.substringBefore(key, '.'))) {
                return new Mismatch(
                        entry.getValue().line(),
                        "The main tree has no entry " + Values.describe(key) + "." + Spelling.choice(key, known));
            }
            if (!ExpectedValues.matches(entry.getValue(), value)) {
                return new Mismatch(
                        entry.getValue().line(),
                        "Expected " + ExpectedValues.show(entry.getValue().value()) + " in the entry '" + key
                                + "', but it holds " + ExpectedValues.show(value) + ".");
            }
        }
        return null;
    }
}
