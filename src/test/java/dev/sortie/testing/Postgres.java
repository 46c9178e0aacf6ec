package dev.sortie.testing;

import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.model.PortBinding;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A real PostgreSQL server on loopback: a container where Docker runs, the embedded binaries otherwise. */
public final class Postgres implements AutoCloseable {
    public static final String USER = "postgres";
    public static final String PASSWORD = "database-secret";
    private static Postgres shared;

    private interface Server {
        void start() throws IOException;

        void stop() throws IOException;

        void remove() throws IOException;
    }

    private final int port;
    private final Server server;
    private final AtomicInteger databases = new AtomicInteger();

    /** Starts a server of the caller's own, for a test that stops it. */
    public Postgres() {
        try {
            port = SortieProcess.freePort();
            server = DockerClientFactory.instance().isDockerAvailable() ? new Container(port) : new Embedded(port);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
    }

    /** One server for all tests of this JVM. Do not stop it. */
    public static synchronized Postgres shared() {
        if (shared == null) {
            shared = new Postgres();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Creates an empty database. Its JDBC URL includes the user and the password. */
    public String newDatabase() {
        return newDatabase("");
    }

    /** {@code options} are those of {@code create database}. */
    public String newDatabase(String options) {
        String name = "test_" + databases.incrementAndGet();
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name + " " + options);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return url(name);
    }

    public int port() {
        return port;
    }

    /** Starts it again on the same port with the same data, and returns once it answers. */
    public void start() {
        try {
            server.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .untilAsserted(
                        () -> DriverManager.getConnection(url("postgres")).close());
    }

    public void stop() {
        try {
            server.stop();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            server.remove();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:%d/%s?user=%s&password=%s".formatted(port, database, USER, PASSWORD);
    }

    private static final class Embedded implements Server {
        private final int port;
        private final Path data = Files.createTempDirectory("sortie-postgres");
        private EmbeddedPostgres running;

        Embedded(int port) throws IOException {
            this.port = port;
        }

        @Override
        public void start() throws IOException {
            running = EmbeddedPostgres.builder()
                    .setPort(port)
                    .setDataDirectory(data)
                    .setCleanDataDirectory(false)
                    .setRegisterShutdownHook(false)
                    .setPGStartupWait(Duration.ofMinutes(1))
                    // The library turns both off, which would flatter the benchmarks.
                    .setServerConfig("fsync", "on")
                    .setServerConfig("synchronous_commit", "on")
                    .start();
        }

        @Override
        public void stop() throws IOException {
            running.close();
        }

        @Override
        public void remove() throws IOException {
            stop();
            FileSystemUtils.deleteRecursively(data);
        }
    }

    private static final class Container implements Server {
        private final PostgreSQLContainer container = new PostgreSQLContainer("postgres:17-alpine");

        Container(int port) {
            container
                    .withUsername(USER)
                    .withPassword(PASSWORD)
                    .withCommand("postgres")
                    .withCreateContainerCmdModifier(command ->
                            command.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1:" + port + ":5432")));
        }

        @Override
        public void start() {
            if (container.getContainerId() == null) {
                container.start();
            } else {
                container
                        .getDockerClient()
                        .startContainerCmd(container.getContainerId())
                        .exec();
            }
        }

        @Override
        public void stop() {
            container
                    .getDockerClient()
                    .stopContainerCmd(container.getContainerId())
                    .exec();
        }

        @Override
        public void remove() {
            container.stop();
        }
    }
}
