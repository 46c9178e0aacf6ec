package dev.sortie.treetest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Programs;
import dev.sortie.exploration.ExplorationResult;
import dev.sortie.exploration.Explorer;
import dev.sortie.exploration.SearchLimits;
import dev.sortie.request.ExplorationRequest;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Runs the tests of test files, and gathers what they reach. */
public final class TestRunner {
    private final Programs programs;
    private final TestTrees trees;
    private final Duration budget;
    private final Coverage coverage = new Coverage();

    /** {@code budget} is the CPU time of one simulation. */
    public TestRunner(Programs programs, TestTrees.Disk disk, Duration budget) {
        this.programs = programs;
        this.budget = budget;
        trees = new TestTrees(disk);
    }

    static String nameOf(Path file) {
        return FilenameUtils.separatorsToUnix(file.normalize().toString());
    }

    public Coverage coverage() {
        return coverage;
    }

    /** Runs the tests whose names pass {@code chosen}. A file that cannot be read gives one result. */
    public List<TestResult> run(Path file, byte[] content, Predicate<String> chosen) {
        List<TestCase> cases;
        try {
            cases = read(file, content);
        } catch (BadTestFile e) {
            // No-break spaces, as in text copied from a web page, cannot be seen, so the message names them.
            boolean pasted = new String(content, UTF_8).indexOf('\u00A0') >= 0;
            Mismatch fault = pasted
                    ? new Mismatch(
                            e.line,
                            String.valueOf(e.getMessage()),
                            "The file has no-break spaces, which do not count as spaces.")
                    : mismatch(e);
            return List.of(new TestResult(
                    nameOf(file),
                    e.line,
                    String.valueOf(file.getFileName()),
                    TestResult.Verdict.UNUSABLE,
                    fault,
                    List.of(),
                    0));
        }
        GivenKeys keys = new GivenKeys(file, cases, trees, this::programs);
        return cases.stream()
                .filter(test -> chosen.test(test.name()))
                .map(test -> run(file, test, keys))
                .toList();
    }

    static List<TestCase> read(Path file, byte[] content) {
        boolean json = FilenameUtils.getExtension(file.toString()).equalsIgnoreCase("json");
        List<TestCase> cases = (json ? ItemReader.json(content) : ItemReader.yaml(content))
                .stream().flatMap(document -> TestCase.allIn(document).stream()).toList();
        if (cases.isEmpty()) {
            throw new BadTestFile(1, "The file holds no test.");
        }
        return cases;
    }

    /** Throws {@link BadTestFile} or {@link InvalidTreeException}. */
    Simulator.Finished simulate(Path file, TestCase test) {
        Scenario scenario = test.scenario();
        Sources sources = trees.of(file, test.fields());
        try {
            Simulator.Finished run = new Simulator(programs(test), budget).simulate(sources, scenario, null);
            // A simulation only warns of an unknown name if every leaf is scripted. A test refuses it, as it may be a
            // misspelt node's name that was meant to override the script of its type.
            for (Diagnostic found : run.result().diagnostics()) {
                if (found.code().equals("unused-script")) {
                    String name = requireNonNullElse(
                            StringUtils.substringBetween(found.message(), "names '", "', which"), "");
                    throw Refusal.invalid(found.message()
                            + Spelling.hint(
                                    name, run.tree().program().robotLeaves().keySet()));
                }
            }
            coverage.add(sources, run.tree());
            return run;
        } catch (Refusal | ScriptException e) {
            throw withLine(test, e);
        }
    }

    private ExplorationResult explore(Path file, TestCase test) {
        ExplorationRequest request = test.exploration();
        Sources sources = trees.of(file, test.fields());
        try {
            return new Explorer(programs(test))
                    .explore(
                            sources,
                            request.exploration(),
                            SearchLimits.ofProcess(request.timeLimit(), request.stateLimit()));
        } catch (Refusal | ScriptException e) {
            throw withLine(test, e);
        }
    }

    private static BadTestFile withLine(TestCase test, RuntimeException refusal) {
        String message = StringUtils.capitalize(String.valueOf(refusal.getMessage()));
        return new BadTestFile(test.lineOf(message), message);
    }

    private TestResult run(Path file, TestCase test, GivenKeys keys) {
        long start = System.nanoTime();
        List<String> notes = new ArrayList<>();
        TestResult.Verdict unlessPassed = TestResult.Verdict.FAILED;
        Mismatch mismatch;
        try {
            notes.addAll(keys.check(test));
            if (test.explores()) {
                ExplorationResult result = explore(file, test);
                notes.addAll(RuleVerdicts.findings(result));
                mismatch = RuleVerdicts.check(test, result);
            } else {
                mismatch = new Expectation(test.fields()).check(simulate(file, test));
            }
        } catch (InvalidTreeException e) {
            mismatch = new Mismatch(
                    test.fields().line(),
                    "The tree has errors.",
                    e.diagnostics().stream()
                            .filter(found -> found.severity() == Diagnostic.Severity.ERROR)
                            .map(Mismatch::withPlace)
                            .toList());
        } catch (BadTestFile e) {
            unlessPassed = TestResult.Verdict.UNUSABLE;
            mismatch = mismatch(e);
        }
        return new TestResult(
                nameOf(file),
                test.fields().line(),
                test.name(),
                mismatch == null ? TestResult.Verdict.PASSED : unlessPassed,
                mismatch,
                notes,
                System.nanoTime() - start);
    }

    private Programs programs(TestCase test) {
        Item given = test.fields().get("constants");
        if (given == null) {
            return programs;
        }
        Map<String, Object> constants = new HashMap<>(programs.types().constants());
        given.asFields("constants")
                .fields()
                .forEach((name, item) -> constants.put(name, Values.of(requireNonNullElse(item.value(), ""))));
        return Programs.forCommand(programs.types().withConstants(constants));
    }

    private static Mismatch mismatch(BadTestFile fault) {
        return new Mismatch(fault.line, String.valueOf(fault.getMessage()));
    }
}
