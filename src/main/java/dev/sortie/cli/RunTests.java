package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.script.Values;
import dev.sortie.simulation.Simulator;
import dev.sortie.treetest.Coverage;
import dev.sortie.treetest.JUnitReport;
import dev.sortie.treetest.TestResult;
import dev.sortie.treetest.TestRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "test",
        description = "Runs the tests of trees, each a scenario and what is expected of it.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "0:All tests passed",
            "1:A test failed",
            "2:Wrong arguments, no test, or a test file that cannot be used"
        })
final class RunTests extends Subcommand implements Callable<Integer> {
    private static final Pattern TEST_FILE = Pattern.compile("(?i).*\\.test\\.(ya?ml|json)");

    @CommandLine.Parameters(
            arity = "1..*",
            paramLabel = "FILE|FOLDER",
            description = "Folders are searched for *.test.yaml and *.test.json.")
    List<Path> paths = new ArrayList<>();

    @CommandLine.Option(names = "--junit", paramLabel = "FILE", description = "Also writes the results as JUnit XML.")
    @Nullable
    Path junit;

    @CommandLine.Option(
            names = "--name",
            paramLabel = "TEXT",
            description = "Runs only the tests with this in their names.")
    String name = "";

    @CommandLine.Option(
            names = "--strict",
            description = "Fails too if a node or an outcome is not reached, or if a test has a warning.")
    boolean strict;

    @CommandLine.Mixin
    CatalogOptions catalog = new CatalogOptions();

    @Override
    public Integer call() {

        List<Path> files = paths.stream()
                .flatMap(path -> testFiles(path).stream())
                .map(Path::normalize)
                .distinct()
                .toList();
        TestRunner runner = new TestRunner(catalog.programs(), RunTests::treeFiles, Simulator.BUDGET);
        List<TestResult> results = new ArrayList<>();
        for (Path file : files) {
            for (TestResult result : runner.run(file, TreeFiles.bytes(file), test -> test.contains(name))) {
                results.add(result);
                print(result);
            }
        }
        if (results.isEmpty()) {
            throw new UnusableInput("No test has " + Values.describe(name) + " in its name.");
        }
        List<Coverage.Gap> gaps = name.isEmpty() ? runner.coverage().gaps() : List.of();
        print("");
        gaps.forEach(gap -> print(gap.place() + ": not reached: " + gap.message()));
        if (name.isEmpty() && !runner.coverage().isEmpty()) {
            print(runner.coverage().summary());
        }
        long failed = TestResult.count(results, TestResult.Verdict.FAILED);
        long unusable = TestResult.count(results, TestResult.Verdict.UNUSABLE);
        print((results.size() - failed - unusable) + " passed, " + failed + " failed"
                + (unusable == 0 ? "" : ", " + unusable + " could not be run"));
        writeReport(results);
        if (failed == 0 && unusable > 0) {
            return Cli.UNUSABLE;
        }
        boolean incomplete = !gaps.isEmpty()
                || results.stream().anyMatch(result -> !result.notes().isEmpty());
        return failed > 0 || (strict && incomplete) ? 1 : 0;
    }

    private void print(TestResult result) {
        String word = switch (result.verdict()) {
            case PASSED -> "ok    ";
            case FAILED -> "FAIL  ";
            case UNUSABLE -> "ERROR ";
        };
        print(word + result.file() + ": " + result.name());
        Stream.concat(result.explanation().stream(), result.notes().stream()).forEach(line -> print("      " + line));
    }

    private static List<Path> testFiles(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        List<Path> found =
                TreeFiles.filesIn(path, file -> TEST_FILE.matcher(file).matches());
        if (found.isEmpty()) {
            throw new UnusableInput(path + ": holds no *.test.yaml or *.test.json file");
        }
        return found;
    }

    private static Map<String, String> treeFiles(Path path) throws IOException {
        try {
            return new TreeFiles(List.of(path)).requireAll();
        } catch (UnusableInput e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void writeReport(List<TestResult> results) {
        try {
            if (junit != null) {
                FileUtils.writeStringToFile(junit.toFile(), JUnitReport.of(results), UTF_8);
            }
        } catch (IOException e) {
            throw new UnusableInput(junit + ": cannot be written: " + e.getMessage());
        }
    }
}
