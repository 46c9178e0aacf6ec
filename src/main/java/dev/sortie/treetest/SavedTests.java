package dev.sortie.treetest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Programs;
import dev.sortie.history.RecordedRun;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.model.MissionState;
import dev.sortie.script.Values;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.xml.PaletteWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** Writes a recorded mission as a test file. It hands out only a file that it has run, and that passed. */
public final class SavedTests {
    private static final Path FILE = Path.of("mission.test.yaml");
    private static final String LEAVES = "robot-leaves.xml";
    private static final Duration BUDGET = Duration.ofSeconds(2);
    private static final int WIDTH = 120;

    /** Of the YAML library's objects while it writes or reads. Rounded up. */
    private static final int BYTES_OF_A_CHARACTER = 100;

    private static final int BYTES_OF_A_COMMAND = 5000;

    private final RecordedRun run;
    private final TestRunner runner;
    private final List<RecordedRun.Command> commands;

    private SavedTests(RecordedRun run, Programs programs) {
        this.run = run;
        runner = new TestRunner(
                programs,
                path -> {
                    throw new IOException("A saved test has its files inside it.");
                },
                BUDGET);
        commands =
                run.steps().stream().flatMap(step -> step.commands().stream()).toList();
    }

    /** Throws a {@link Refusal} if no scenario makes a simulation go as the mission did. */
    public static String write(RecordedRun run, Programs programs) {
        SavedTests tests = new SavedTests(run, programs);
        for (RecordedScenario.Timing timing : RecordedScenario.Timing.values()) {
            Optional<String> text = Work.briefly(() -> tests.attempt(timing));
            if (text.isPresent()) {
                return text.get();
            }
        }
        throw RecordedRun.unfit(
                "no simulation goes quite as it did. Its replay still checks an edited tree against it.");
    }

    private Optional<String> attempt(RecordedScenario.Timing timing) {
        Map<String, Object> test = new LinkedHashMap<>();
        test.put("name", run.summary().name() + ", as mission " + run.summary().id() + " went");
        if (run.recipe().mainFile() != null) {
            test.put("tree", run.recipe().mainFile());
        }
        test.put("mainTree", run.program().name());
        if (!run.recipe().constants().isEmpty()) {
            test.put("constants", Json.plain(run.recipe().constants()));
        }
        test.putAll(RecordedScenario.of(run, timing));
        Work.count(
                (long) BYTES_OF_A_CHARACTER * Json.write(test).length() + (long) commands.size() * BYTES_OF_A_COMMAND);
        String files = yaml(Map.of("files", files()));
        Work.count(8 * HeapSize.text(files));
        SimulationResult result;
        try {
            result = runner.simulate(
                            FILE,
                            TestRunner.read(FILE, (yaml(test) + files).getBytes(UTF_8))
                                    .get(0))
                    .result();
        } catch (BadTestFile | InvalidTreeException e) {
            throw RecordedRun.unfit(String.valueOf(e.getMessage()));
        }
        if (!goesAlike(result)) {
            return Optional.empty();
        }
        test.put("expect", expectation(result));
        String text =
                "# Saved from a mission. To test the tree as it is now, give its path as 'tree',\n# and remove all 'files' except "
                        + LEAVES + ".\n" + yaml(test) + files;
        boolean passes =
                runner.run(FILE, text.getBytes(UTF_8), name -> true).get(0).verdict() == TestResult.Verdict.PASSED;
        return passes ? Optional.of(text) : Optional.empty();
    }

    /** The mission's files, and what its robot said about the ports of its leaves. */
    private Map<String, String> files() {
        Map<String, String> files = new TreeMap<>(run.recipe().files());
        List<NodeModel> leaves = IntStream.rangeClosed(1, run.program().size())
                .mapToObj(id -> run.program().definition(id).model())
                .filter(model -> model.has(NodeModel.Trait.ROBOT) && !model.has(NodeModel.Trait.UNDECLARED))
                .toList();
        if (!leaves.isEmpty()) {
            files.putIfAbsent(LEAVES, PaletteWriter.write(leaves));
        }
        return files;
    }

    private boolean goesAlike(SimulationResult result) {
        List<SimulationResult.Command> simulated = requireNonNull(result.commands());
        UsedKeys used = new UsedKeys(run.program(), Set.of());
        return result.status().equals(status())
                && simulated.size() == commands.size()
                && IntStream.range(0, commands.size()).allMatch(i -> isAlike(commands.get(i), simulated.get(i)))
                && run.blackboard().keySet().stream()
                        .allMatch(key -> result.blackboard().containsKey(key) || !used.has(key, false))
                && holdsAll(run.blackboard(), result.blackboard());
    }

    /** Where a tree's own palette hides the robot's, the simulation lacks the robot's types and defaults. */
    private static boolean isAlike(RecordedRun.Command recorded, SimulationResult.Command simulated) {
        return recorded.inputs() == null
                ? recorded.type().equals(simulated.halt())
                : recorded.type().equals(simulated.start())
                        && holdsAll(recorded.inputs(), requireNonNullElse(simulated.inputs(), Map.of()));
    }

    private static boolean holdsAll(Map<String, ? extends @Nullable Object> recorded, Map<String, Object> simulated) {
        return simulated.entrySet().stream().allMatch(entry -> {
            Object value = recorded.get(entry.getKey());
            return value != null
                    && (Values.of(value).equals(Values.of(entry.getValue())) || isUntyped(entry.getValue(), value));
        });
    }

    private static boolean isUntyped(Object simulated, Object recorded) {
        return simulated instanceof String text
                && !(recorded instanceof String)
                && (recorded instanceof List<?> items
                        ? text.split(";", 0).length == items.size()
                        : Values.number(text) == Values.number(recorded));
    }

    private String status() {
        Failure failure = run.summary().error();
        if (run.summary().state() != MissionState.FAILED || failure == null) {
            return run.summary().state() == MissionState.CANCELED ? "CANCELED" : "SUCCESS";
        }
        return failure.kind() == Failure.Kind.FAILURE || failure.kind() == Failure.Kind.SKIPPED
                ? failure.kind().name()
                : "ERROR";
    }

    private static Map<String, Object> expectation(SimulationResult result) {
        Map<String, Object> expected = new LinkedHashMap<>();
        expected.put("status", result.status());
        expected.put(
                "commands",
                requireNonNull(result.commands()).stream()
                        .map(SavedTests::command)
                        .toList());
        expected.put("blackboard", result.blackboard());
        return expected;
    }

    private static Map<String, Object> command(SimulationResult.Command command) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(
                command.start() != null ? "start" : "halt",
                requireNonNull(command.start() != null ? command.start() : command.halt()));
        if (command.inputs() != null) {
            fields.put("inputs", command.inputs());
        }
        return fields;
    }

    private static String yaml(Map<String, ?> fields) {
        DumperOptions options = new DumperOptions();
        options.setWidth(WIDTH);
        options.setDereferenceAliases(true);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        // Only short lists and objects go on one line. A text of several lines needs a block around it.
        Representer representer = new Representer(options) {
            @Override
            protected Node representMapping(Tag tag, Map<?, ?> mapping, DumperOptions.FlowStyle style) {
                boolean hasLines = mapping.values().stream()
                        .anyMatch(value -> value instanceof String text && text.contains("\n"));
                return super.representMapping(
                        tag,
                        mapping,
                        hasLines || mapping.containsKey("mainTree") ? DumperOptions.FlowStyle.BLOCK : style);
            }
        };
        return new Yaml(representer, options).dump(fields);
    }
}
