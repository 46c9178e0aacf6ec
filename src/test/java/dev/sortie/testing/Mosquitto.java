package dev.sortie.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A real MQTT broker on a free port of the loopback address. Without the program, the test is skipped. */
public final class Mosquitto implements AutoCloseable {
    private final int port = SortieProcess.freePort();
    private final Path configuration;
    private final Path log;
    private Process process;

    /** {@code settings} are further lines for its listener. */
    public Mosquitto(Path folder, String... settings) throws IOException {
        Tool.require("mosquitto");
        log = folder.resolve("mosquitto-" + port + ".log");
        List<String> lines = new ArrayList<>(List.of(
                "user " + System.getProperty("user.name"), "set_tcp_nodelay true", "listener " + port + " 127.0.0.1"));
        lines.addAll(settings.length == 0 ? List.of("allow_anonymous true") : List.of(settings));
        configuration = Files.write(folder.resolve("mosquitto-" + port + ".conf"), lines);
        start();
    }

    public void start() throws IOException {
        process = new ProcessBuilder("mosquitto", "-c", configuration.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> log().contains(" running"));
    }

    public int port() {
        return port;
    }

    public String url() {
        return "mqtt://127.0.0.1:" + port;
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    /** SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
