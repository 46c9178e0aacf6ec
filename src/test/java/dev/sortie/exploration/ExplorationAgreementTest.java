package dev.sortie.exploration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.common.Json;
import dev.sortie.engine.Program;
import dev.sortie.simulation.BoundScenario;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.Scenario;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** For more trees, pass {@code -Dtrees=5000}. */
class ExplorationAgreementTest {
    private static final int TREES = Integer.getInteger("trees", 120);

    /** A tree whose brute force takes more is not counted. Its counterexample is checked all the same. */
    private static final int MOST_SIMULATIONS = Integer.getInteger("simulations", 1500);

    @Test
    void anExplorationFindsWhatBruteForceOverScenariosFinds() {
        Map<String, Integer> tally = new TreeMap<>();
        for (long seed = Long.getLong("seed", 0); tally.getOrDefault("compared", 0) < TREES; seed++) {
            RandomCase example = RandomCase.of(seed);
            try {
                compare(example, kind -> tally.merge(kind, 1, Integer::sum));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "Seed " + seed + ": " + example.xml() + " " + Json.write(example.request()) + "\n" + e, e);
            }
        }
        LoggerFactory.getLogger(getClass()).warn("{}", tally);
        assertThat(tally.get("holds")).isGreaterThan(TREES / 4);
        assertThat(tally.get("broken")).isGreaterThan(TREES / 5);
        assertThat(tally).containsKeys("dead end", "never runs", "timed");
    }

    @Test
    void counterexamplesWithResourcesRendezvousAndCallsShowTheirFaults() {
        int shown = 0;
        for (long seed = 0; shown < TREES; seed++) {
            RandomCase plain = RandomCase.of(seed);
            String xml = plain.xml()
                    .replaceAll("<(Uninterruptible|RunOnce|Inverter)", "<WithResource name='lift'")
                    .replaceAll("</(Uninterruptible|RunOnce|Inverter)", "</WithResource")
                    .replace("<Sleep msec", "<Rendezvous name='door' parties='2' timeout_ms")
                    .replaceFirst("<Drive(?=.*<Drive)", "<HttpRequest service='wms' timeout_ms='" + seed % 7 + "'");
            RandomCase example = new RandomCase(xml, plain.cancel(), plain.rules());
            ExplorationResult result = Explorations.explore(xml, Json.write(example.request()));
            if (result.scenario() != null && !xml.equals(plain.xml())) {
                showsItsFault(example, result);
                shown++;
            }
        }
    }

    @CanIgnoreReturnValue
    private static Scenario showsItsFault(RandomCase example, ExplorationResult result) {
        Scenario shown = Explorations.scenario(result.scenario());
        Program loaded = BoundScenario.of(ConformanceCase.PROGRAMS, Sources.of(example.xml()), shown)
                .program();
        assertThat(new ObservedRun(loaded, shown).broken(example.rules()))
                .as("%s %s", example.xml(), result)
                .contains(result.rule());
        return shown;
    }

    private static void compare(RandomCase example, Consumer<String> tally) {
        ExplorationResult result = Explorations.explore(example.xml(), Json.write(example.request()));
        assertThat(result.verdict()).as(result.message()).isNotEqualTo(ExplorationResult.Verdict.UNKNOWN);
        Program program = ConformanceCase.PROGRAMS
                .check(Sources.of(example.xml()), Target.VALIDATION)
                .require();
        Scenario shown = result.scenario() == null ? null : showsItsFault(example, result);
        if (shown != null) {
            tally.accept("counterexamples simulated");
        }
        BruteForce force = new BruteForce(example, program);
        if (!force.run(MOST_SIMULATIONS)) {
            assertThat(shown != null || force.broken.isEmpty())
                    .as("it misses %s", force.broken)
                    .isTrue();
            tally.accept("too large");
            return;
        }
        boolean timed = Stream.of("msec", "interval", "hz").anyMatch(example::has);
        tally.accept("compared");
        tally.accept(timed ? "timed" : "untimed");
        tally.accept(shown == null ? "holds" : "broken");
        assertThat(force.broken.isEmpty())
                .as("%s against %s", force.broken, result)
                .isEqualTo(shown == null);
        if (shown == null) {
            compareFindings(program, result, force, tally);
        } else if (!timed) {
            assertThat(force.broken).contains(result.rule());
            assertThat(shown.maxTicks()).as("%s", result).isEqualTo(force.ticksToBreak);
        }
    }

    private static void compareFindings(
            Program program, ExplorationResult result, BruteForce force, Consumer<String> tally) {
        BitSet never = new BitSet();
        result.neverRuns()
                .forEach(node -> never.set(
                        node.nodeId(),
                        node.nodeId() + program.definition(node.nodeId()).size()));
        for (int id = 1; id <= program.size(); id++) {
            assertThat(never.get(id))
                    .as("node %d never runs", id)
                    .isEqualTo(force.ran
                            .get(id, id + program.definition(id).size())
                            .isEmpty());
        }
        assertThat(result.neverEnds() != null).as("a dead end").isEqualTo(force.hasDeadEnd());
        if (result.neverEnds() != null) {
            tally.accept("dead end");
        }
        if (!never.isEmpty()) {
            tally.accept("never runs");
        }
    }
}
