package dev.sortie.exploration;

import static dev.sortie.exploration.Explorations.explore;
import static dev.sortie.exploration.Explorations.simulate;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.exploration.ExplorationResult.Verdict;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import dev.sortie.simulation.BoundScenario;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplorerTest {
    private static final String CARRY = "<Sequence><Pick/><DriveTo/><Drop/></Sequence>";
    private static final String NEVER_LOADED =
            "'rules': [{'name': 'never left loaded', 'atEnd': '!succeeded.Pick || started.Drop'}]";

    private static String always(String script) {
        return "{'rules': [{'name': 'r', 'always': '" + script + "'}]}";
    }

    @Test
    void aBrokenRuleComesWithAShortestScenario() {
        ExplorationResult result = explore(file(CARRY), "{" + NEVER_LOADED + "}");
        assertThat(result.rule()).isEqualTo("never left loaded");
        SimulationResult shown = simulate(file(CARRY), result.scenario());
        assertThat(commands(shown)).isEqualTo("0 Pick, 1 DriveTo");
        assertThat(shown.status()).isEqualTo("FAILURE");
        assertThat(shown.ticks()).isEqualTo(3);
    }

    @Test
    void aCancelIsTriedOnlyIfAskedFor() {
        String forced = file("<Sequence><Pick/><ForceSuccess><DriveTo/></ForceSuccess><Drop/></Sequence>");
        assertThat(explore(forced, "{" + NEVER_LOADED + "}").verdict()).isEqualTo(Verdict.HOLDS);
        ExplorationResult canceled = explore(forced, "{'cancel': true, " + NEVER_LOADED + "}");
        assertThat(simulate(forced, canceled.scenario()).status()).isEqualTo("CANCELED");
        String cleaned = file("<Finally><Sequence><Pick/><DriveTo/></Sequence><Drop/></Finally>");
        assertThat(explore(cleaned, "{'cancel': true, " + NEVER_LOADED + "}").verdict())
                .isEqualTo(Verdict.HOLDS);
    }

    @ParameterizedTest
    @CsvSource({
        "3600000, 7200000, HOLDS",
        "7200000, 3600000, BROKEN",
        "100, 111, HOLDS",
        "100, 105, BROKEN",
        "15, 18, BROKEN"
    })
    void timersExpireInTheOrdersThatTheirLengthsAllow(int sleep, int timeout, Verdict verdict) {
        String tree = file("<Fallback><Timeout msec='%d'><Sleep msec='%d'/></Timeout><Alarm/></Fallback>"
                .formatted(timeout, sleep));
        ExplorationResult result = explore(tree, always("!started.Alarm"));
        assertThat(result.verdict()).isEqualTo(verdict);
        assertThat(result.states()).isLessThan(20);
        if (verdict == Verdict.BROKEN) {
            assertThat(commands(simulate(tree, result.scenario()))).endsWith("Alarm");
        }
    }

    @Test
    void anOrderThatOnlyATickBetweenTwoPeriodsShowsIsFound() {
        String tree = file("<Sequence><Timeout msec='18'><Sleep msec='15'/></Timeout><Go/></Sequence>");
        ExplorationResult result = explore(tree, always("!started.Go"));
        assertThat(result.scenario()).containsKey("ticksAtMs");
        assertThat(commands(simulate(tree, result.scenario()))).endsWith("Go");
    }

    @Test
    void aTimerThatStartsLateCanStillWin() {
        String tree = file("<Parallel><Sequence><Sleep msec='60000'/><Late/></Sequence>"
                + "<Sequence><Work/><Sleep msec='1000'/><Early/></Sequence></Parallel>");
        ExplorationResult result = explore(tree, always("!(succeeded.Work && started.Late) || started.Early"));
        assertThat(commands(simulate(tree, result.scenario()))).isEqualTo("0 Work, 6000 Late");
    }

    @Test
    void aCleanupMaySeeOtherTelemetryThanTheGuardThatStoppedItsWork() {
        String tree = file(
                "<ReactiveSequence><Clear/><Finally><Timeout msec='0'><Repeat num_cycles='-1'><ForceSuccess><Drive/></ForceSuccess>"
                        + "</Repeat></Timeout><IfThenElse><Clear/><GoHome/><Stay/></IfThenElse></Finally></ReactiveSequence>");
        ExplorationResult result = explore(
                tree, "{'telemetry': {'Clear': [true, false]}, 'rules': [{'name': 'r', 'always': '!started.GoHome'}]}");
        assertThat(commands(simulate(tree, result.scenario()))).isEqualTo("0 Drive, 1 halt Drive, 2 GoHome");
    }

    @Test
    void withoutRulesItFindsErrors() {
        String tree =
                file("<Fallback><Sequence><Scan/><Script code='n := 1'/></Sequence><Script code='n += 1'/></Fallback>");
        ExplorationResult result = explore(tree, "{}");
        assertThat(result.rule()).isEqualTo("error");
        assertThat(result.message()).contains("'n'");
        assertThat(simulate(tree, result.scenario()).status()).isEqualTo("ERROR");
    }

    @Test
    void anErrorThatUnlistedTelemetryMayHaveCausedSaysWhatToList() {
        ExplorationResult result = explore(file("<ScriptCondition code='robot.battery > 20'/>"), "{}");

        assertThat(result.rule()).isEqualTo("error");
        assertThat(result.message()).contains("not listed: battery");
    }

    @Test
    void withoutRulesItFindsNodesThatNeverRunAndStatesThatNeverEnd() {
        String tree = file(
                "<Sequence><Script code='n := 0'/><Fallback><Go/><WaitValueUpdate name='wait' entry='never'><Stop/>"
                        + "</WaitValueUpdate></Fallback><Sequence name='spare' _skipIf='n == 0'><Beep/></Sequence></Sequence>");
        ExplorationResult result = explore(tree, "{'cancel': true}");
        assertThat(result.verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(result.neverRuns())
                .extracting(SimulationResult.NodePlace::node)
                .containsExactly("Stop::6", "spare");
        assertThat(result.neverEnds().running())
                .extracting(SimulationResult.NodePlace::node)
                .containsExactly("wait");
        Map<String, Object> longer = new HashMap<>(result.neverEnds().scenario());
        longer.put("maxTicks", 1_000_000);
        assertThat(simulate(tree, longer).status()).isEqualTo("RUNNING");
    }

    @Test
    void entriesThatAreChosenWhileItRunsArePartOfTheState() {
        String tree = file("<Sequence><IfThenElse><A/><Script code='{one}'/><Script code='{two}'/></IfThenElse><B/>"
                + "<ScriptCondition code='{test}'/><C/></Sequence>");
        String json =
                "{'blackboard': {'one': 'x := 1', 'two': 'x := 2', 'test': 'x == 2'}, 'rules': [{'name': 'r', 'always': '!started.C'}]}";
        assertThat(commands(simulate(tree, explore(tree, json).scenario()))).endsWith("C");
    }

    @Test
    void anyRemoteActionMayEndEitherWayAndAQuestionWithAnyOfItsOptions() {
        String tree = file("<Sequence><AskOperator question='?' options='a;b' answer='{x}' timeout_ms='500'/>"
                + "<HttpRequest service='wms' path='/x'/><Go _skipIf=\"x != 'b'\"/></Sequence>");
        ExplorationResult result = explore(tree, always("!started.Go"));
        assertThat(simulate(tree, result.scenario()).blackboard()).containsEntry("x", "b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <Sequence><Scan code='{c}'/><Go _skipIf='c == 0'/></Sequence>              | {} | List its values under 'outputs'
            <Sequence><Scan code='{c}'/><Go to='{c.x}'/></Sequence>                    | {} | List its values under 'outputs'
            <Sequence><Look found='{f}'/><Go/></Sequence>                              | {} | 'Look' is never sent
            <Go to='{robot.home}'/>                                                    | {} | not listed: home
            <Sequence><Above level='1'/><Inverter><Above level='2'/></Inverter><Go/></Sequence> | {} | different ports
            <Repeat num_cycles='1000'><Go/></Repeat>                                   | {'maxStates': 100} | limit of 100 states
            <Repeat num_cycles='-1'><Script code='n += 1; t := t .. n'/></Repeat>      | {'blackboard': {'n': 0, 't': ''}} | limit of 64 MiB
            """)
    void itDoesNotSayHoldsOfWhatItHasNotTried(String nodes, String json, String reason) {
        String palette = "<TreeNodesModel><Action ID='Scan'><output_port name='code'/></Action>"
                + "<Condition ID='Above' script='robot.battery > level'><input_port name='level' type='int'/></Condition></TreeNodesModel>";
        ExplorationResult result = explore(file(nodes, palette), json);
        assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
        assertThat(result.message()).contains(reason);
        assertThat(result.neverRuns()).isNull();
    }

    @Test
    void anOutputThatIsOnlyPassedOnNeedsNoValues() {
        String tree = file(
                "<Sequence><Plan path='{p}'/><Follow path='{p}'/></Sequence>",
                "<TreeNodesModel><Action ID='Plan'><output_port name='path'/></Action><Action ID='Follow'><input_port name='path'/></Action></TreeNodesModel>");
        ExplorationResult result = explore(tree, always("!running.Follow || succeeded.Plan"));
        assertThat(result.verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(result.neverRuns()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<ReactiveSequence><Clear/>%s</ReactiveSequence>",
                "<ReactiveFallback><Inverter><Sequence><Clear/><Ready/></Sequence></Inverter><Fallback><Docked/></Fallback>%s</ReactiveFallback>",
                "<ReactiveSequence><Sequence><Clear/><Fallback><Full/><Charge/></Fallback></Sequence>%s</ReactiveSequence>",
                "<WhileDoElse><Clear/>%s<Wait/></WhileDoElse>"
            })
    void anUndeclaredGuardDoesNotHideTheStepsBehindIt(String guarded) {
        String rules = always("!running.Drop || succeeded.DriveTo");
        String tree = file(guarded.formatted("<Sequence><ForceSuccess><DriveTo/></ForceSuccess><Drop/></Sequence>"));
        ExplorationResult result = explore(tree, rules);

        assertThat(result.verdict()).isEqualTo(Verdict.BROKEN);
        assertThat(commands(simulate(tree, result.scenario()))).isEqualTo("0 DriveTo, 1 Drop");
        ExplorationResult mended = explore(file(guarded.formatted(CARRY)), rules);
        assertThat(mended.verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(mended.neverRuns()).isEmpty();
    }

    @Test
    void aLeafThatARuleTakesForAnActionIsOneWhereverItStands() {
        String tree = file("<ReactiveSequence><Open name='door'/><Go/></ReactiveSequence>");

        assertThat(explore(tree, always("!running.Go || succeeded.door")).verdict())
                .isEqualTo(Verdict.HOLDS);
        assertThat(explore(tree, always("!running.Open || !started.Go")).verdict())
                .isEqualTo(Verdict.BROKEN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"<Plan path='{p}'/>", "<HttpRequest service='wms' response='{p}'/>"})
    void aFailureMayBringOutputsToo(String source) {
        String tree = file(
                "<Fallback>" + source + "<Follow path='{p}'/></Fallback>",
                "<TreeNodesModel><Action ID='Plan'><output_port name='path'/></Action><Action ID='Follow'><input_port name='path'/></Action></TreeNodesModel>");
        ExplorationResult result = explore(tree, always("!started.Follow"));

        assertThat(result.verdict()).isEqualTo(Verdict.BROKEN);
        assertThat(commands(simulate(tree, result.scenario()))).contains("1 Follow");
    }

    @Test
    void aRendezvousMayEndAfterItsTimeout() {
        String tree = file("<Parallel><ForceSuccess><Rendezvous name='r' parties='2' timeout_ms='500'/></ForceSuccess>"
                + "<Sequence><Sleep msec='520'/><Go/></Sequence></Parallel>");
        ExplorationResult result = explore(tree, always("!(running.Go && running.Rendezvous)"));

        assertThat(result.verdict()).isEqualTo(Verdict.BROKEN);
        Scenario shown = Explorations.scenario(result.scenario());
        Program program = BoundScenario.of(ConformanceCase.PROGRAMS, Sources.of(tree), shown)
                .program();
        assertThat(new ObservedRun(program, shown).value("running.Rendezvous")).isEqualTo(1);
        String alone = file("<Rendezvous name='r' parties='2' timeout_ms='500'/>");
        for (int ms : List.of(530, 900)) {
            SimulationResult slow =
                    simulate(alone, Map.of("actions", Map.of("Rendezvous", List.of(Map.of("ms", ms, "stopMs", 50)))));
            assertThat(slow.status() + " " + slow.ticks()).isEqualTo(ms == 530 ? "SUCCESS 54" : "FAILURE 56");
        }
    }

    @Test
    void aSearchEndsWhenItsTimeIsUpOrTheServiceHasNoRoom() {
        Exploration endless = new Exploration(Map.of("n", 0.0), 10, Map.of(), Map.of(), false, List.of());
        Sources tree = Sources.of(file("<Repeat num_cycles='-1'><Script code='n += 1'/></Repeat>"));
        Explorer explorer = new Explorer(ConformanceCase.PROGRAMS);
        assertThat(explorer.explore(tree, endless, SearchLimits.ofProcess(Duration.ZERO, Long.MAX_VALUE))
                        .message())
                .contains("limit of 0 s");
        MemoryBudget budget = new MemoryBudget(16 << 20);
        try (Reservation room = budget.reserve(MemoryBudget.Use.REQUESTS)) {
            SearchLimits limits =
                    new SearchLimits(Duration.ofMinutes(5), Long.MAX_VALUE, Long.MAX_VALUE, 2, room::resize);
            assertThat(explorer.explore(tree, endless, limits).message()).contains("to spare");
            assertThat(budget.used(MemoryBudget.Use.REQUESTS)).isGreaterThan(1 << 20);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, false, is not pure", "true, true, reads the clock", "true, false, keeps a time"})
    void aPluginsNodeThatCannotBeFollowedLeavesTheVerdictUnknown(boolean pure, boolean readsClock, String reason) {
        NodeModel model = NodeModel.of("Odd", NodeKind.ACTION, "");
        NodeType odd = NodeType.of(pure ? model.with(NodeModel.Trait.PURE) : model, context -> {
            int word = context.word("time");
            return new Node(context) {
                @Override
                protected int tick(TreeState state) {
                    state.set(word, readsClock ? state.now() % 7 : state.after(5));
                    return Status.RUNNING;
                }
            };
        });
        Programs programs = new Programs(new NodeTypes(
                Stream.concat(BuiltInNodes.all().stream(), Stream.of(odd)).toList(), Map.of()));
        ExplorationResult result = explore(programs, file("<Odd/>"), "{}", 1);
        assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
        assertThat(result.message()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '"', textBlock = """
            !running.Dorp   ~ no action 'Dorp'. Did you mean 'Drop'?
            !runing.Drop    ~ Did you mean 'running.Drop'?
            robot.batery    ~ lists no values of 'batery'. Did you mean 'battery'?
            cuont < 3       ~ no entry 'cuont'. Did you mean 'count'?
            count = 3       ~ may not assign
            started.Drop && ~ The rule 'r' cannot be used
            """)
    void aMistypedRuleIsRefused(String script, String message) {
        String json = "{'blackboard': {'count': 0}, 'telemetry': {'battery': [1]}, "
                + always(script).substring(1);
        assertThatThrownBy(() -> explore(file(CARRY), json))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void theResultIsTheSameOnAnyNumberOfThreads() {
        String line = "<Repeat num_cycles='6'><ForceSuccess><Go/></ForceSuccess></Repeat>";
        String tree = file("<Sequence><Parallel>" + line.repeat(4) + "</Parallel><Done/></Sequence>");
        for (String json : List.of("{}", always("!started.Done"))) {
            ExplorationResult alone = explore(ConformanceCase.PROGRAMS, tree, json, 1);
            assertThat(explore(ConformanceCase.PROGRAMS, tree, json, 3))
                    .usingRecursiveComparison()
                    .ignoringFields("elapsedNanos", "transitions")
                    .isEqualTo(alone);
            assertThat(alone.states()).isGreaterThan(1000);
        }
    }

    @Test
    void aSignalThatATickDoesNotReadIsNotVaried() {
        String guards = IntStream.range(0, 40)
                .mapToObj(i -> "<Condition ID='C" + i + "'/>")
                .collect(Collectors.joining());
        ExplorationResult result = explore(file("<ReactiveSequence>" + guards + "<Go/></ReactiveSequence>"), "{}");
        assertThat(result.verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(result.transitions()).isEqualTo(41 + 3 * 41);
    }

    @Test
    void resourcesAndRendezvousAreActionsLikeAnyOther() {
        String tree = file(
                "<Sequence><WithResource name='lift'><Ride/></WithResource>"
                        + "<RetryUntilSuccessful num_attempts='2'><Rendezvous name='r' parties='2' timeout_ms='500'/></RetryUntilSuccessful><Go/></Sequence>");
        assertThat(commands(simulate(tree, Map.of()))).endsWith("Go");
        ExplorationResult kept = explore(
                tree,
                "{'cancel': true, "
                        + always("!running.Ride || succeeded.WithResource").substring(1));
        assertThat(kept.verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(kept.neverRuns()).isEmpty();
        assertThat(kept.neverEnds()).isNull();
        assertThat(commands(simulate(tree, explore(tree, always("!started.Go")).scenario())))
                .endsWith("Go");
        SimulationResult late = simulate(tree, Map.of("actions", Map.of("Rendezvous", List.of(Map.of("ms", 700)))));
        assertThat(late.status()).isEqualTo("FAILURE");
        assertThat(late.ticks()).isBetween(100L, 105L);
    }
}
