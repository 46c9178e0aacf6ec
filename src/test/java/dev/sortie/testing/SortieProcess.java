package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The packaged jar as a process of its own, on a free port. It works, and keeps its data and log, in a given folder. */
public final class SortieProcess implements AutoCloseable {
    public static final Path JAR = Path.of("target", "sortie.jar").toAbsolutePath();

    /** Starts sooner, which is all that tests need. Benchmarks pass their own options. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx384m");

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Tests that run side by side in other processes begin elsewhere. */
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(12_000));

    private final Process process;
    private final Path log;
    private final int port;

    /** Begins to start; see {@link #awaitReady}. Settings look like {@code --sortie.link-timeout=5s}. */
    public SortieProcess(
            Path folder, int port, List<String> jvmOptions, Map<String, String> environment, String... settings) {
        this.port = port;
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", JAR.toString(), "--server.port=" + port));
        command.addAll(List.of(settings));
        try {
            log = Files.createTempFile(Files.createDirectories(folder), "sortie-", ".log");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment().putAll(environment);
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static SortieProcess start(Path folder, String... settings) {
        return new SortieProcess(folder, freePort(), QUICK_START, Map.of(), settings).awaitReady();
    }

    /** It lies below the ports that the system hands out, one of which could be taken before the process binds it. */
    public static int freePort() {
        while (true) {
            int port = 20_000 + Math.floorMod(NEXT_PORT.getAndIncrement(), 12_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // The next one is tried.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public SortieProcess awaitReady() {
        try {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                    .until(() -> !process.isAlive()
                            || client().get("/actuator/health/readiness").status() == 200);
            assertThat(process.isAlive()).as(this::log).isTrue();
            return this;
        } catch (RuntimeException e) {
            kill();
            throw new IllegalStateException("The service did not get ready:\n" + log(), e);
        }
    }

    public Client client() {
        return new Client("http://127.0.0.1:" + port);
    }

    public int port() {
        return port;
    }

    public Process process() {
        return process;
    }

    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the process to end by itself, and returns its exit code. */
    public int exitCode() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    /** SIGTERM. */
    public void stop() {
        process.destroy();
        exitCode();
    }

    /** SIGKILL. */
    public void kill() {
        process.destroyForcibly();
        exitCode();
    }

    @Override
    public void close() {
        kill();
    }
}
