package dev.sortie.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;

/** A robot in a process of its own, whose output goes to a file. */
public final class RobotProcess implements AutoCloseable {
    private final Process process;
    private final Path log;

    public RobotProcess(Path folder, List<String> command) throws IOException {
        log = Files.createTempFile(folder, "robot-", ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Runs a command of the packaged jar, such as {@code robot --http 0}. */
    public static RobotProcess ofJar(Path folder, List<String> jvmOptions, String arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", SortieProcess.JAR.toString()));
        command.addAll(List.of(arguments.split(" ", -1)));
        return new RobotProcess(folder, command);
    }

    /** Waits until the simulated robot says where it listens. */
    public String url() {
        return await().atMost(Duration.ofMinutes(1))
                .until(() -> StringUtils.substringBetween(output(), "Listening on ", "\n"), Objects::nonNull)
                .strip();
    }

    public String output() throws IOException {
        return Files.readString(log);
    }

    public int exitCode() {
        return process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        exitCode();
    }
}
