package dev.sortie.treetest;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.exploration.ExplorationResult;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what an exploration found into a test's verdict. */
final class RuleVerdicts {
    private RuleVerdicts() {}

    /** Null if every rule holds. A search that was cut short proves nothing, and so fails. */
    static @Nullable Mismatch check(TestCase test, ExplorationResult result) {
        if (result.verdict() == ExplorationResult.Verdict.HOLDS) {
            return null;
        }
        if (result.verdict() == ExplorationResult.Verdict.UNKNOWN) {
            return new Mismatch(test.fields().line(), "Not everything could be tried: " + result.message());
        }
        List<String> details =
                new ArrayList<>(ExpectedCommands.listing(requireNonNull(result.commands()), Integer.MAX_VALUE));
        details.add("To make a test of this run, give it:");
        requireNonNull(result.scenario()).forEach((key, value) -> details.add("  " + key + ": " + Json.write(value)));
        details.add("  expect: {status: " + result.status() + "}");
        details.add("That is its status as the tree is now. Add what the tree should do.");
        return new Mismatch(test.lineOf(Values.describe(result.rule())), result.message(), details);
    }

    /** The nodes that can never run, and the states from which the mission cannot end. */
    static List<String> findings(ExplorationResult result) {
        return result.warnings().stream()
                .filter(found -> !result.diagnostics().contains(found))
                .map(Mismatch::withPlace)
                .toList();
    }
}
