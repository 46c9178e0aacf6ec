package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Runs programs that the machine may not have. Without one, the test is skipped. */
public final class Tool {
    /** {@code errors} is what it wrote to standard error. */
    public record Result(int exitCode, String output, String errors) {
        /** The output, after checking that it succeeded. */
        public String succeeded() {
            assertThat(exitCode).as("%s%s", output, errors).isZero();
            return output;
        }
    }

    private Tool() {}

    public static void require(String... programs) {
        for (String program : programs) {
            Assumptions.assumeTrue(
                    Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                            .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))),
                    program + " is not installed");
        }
    }

    public static Result run(Map<String, String> environment, List<String> command) {
        require(command.get(0));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            CompletableFuture<String> errors =
                    CompletableFuture.supplyAsync(() -> text(process.errorReader()), task -> new Thread(task).start());
            String output = text(process.inputReader());
            return new Result(process.onExit().join().exitValue(), output, errors.join());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Result run(String... command) {
        return run(Map.of(), List.of(command));
    }

    private static String text(BufferedReader reader) {
        return reader.lines().collect(Collectors.joining("\n"));
    }
}
