package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.store.MissionStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.SystemUtils;

/** Three processes of one cluster, each behind relays that can cut it off, and a load balancer for robots. */
public final class Replicas implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    /** How long a load balancer goes on sending to a frozen replica: three of the chart's readiness probes. */
    private static final Duration FAILED_PROBES = Duration.ofSeconds(6);

    private final Path folder;
    private final List<String> jvmOptions;
    private final String database = Postgres.shared().newDatabase();
    private final List<Replica> all = List.of(new Replica(1), new Replica(2), new Replica(3));
    private final Relay robotsEntrance =
            new Relay(all.stream().mapToInt(replica -> replica.grpcPort).toArray());

    /** A place in the cluster, which keeps its ports when its process is replaced. */
    public final class Replica {
        public final int clusterPort = SortieProcess.freePort();
        public final int forwardPort = SortieProcess.freePort();
        public final int grpcPort = SortieProcess.freePort();
        public final Relay fromPeers = new Relay(clusterPort);
        public final Relay toDatabase = new Relay(Postgres.shared().port());

        private final int httpPort = SortieProcess.freePort();
        private SortieProcess process;

        /** Its connections to peers come from here, so that their relays can tell it from others. */
        private final InetAddress source;

        private Replica(int number) throws IOException {
            // Only Linux has further addresses on loopback without being asked.
            source = InetAddress.getByName("127.0.0." + (SystemUtils.IS_OS_LINUX ? 1 + number : 1));
        }

        /** Silences the links between it and these others, and mends the rest of its links. For Linux only. */
        public void cutFrom(List<Replica> others) {
            fromPeers.freezeClients(others.stream().map(other -> other.source).collect(Collectors.toSet()));
            without(this)
                    .forEach(peer -> peer.fromPeers.freezeClients(others.contains(peer) ? Set.of(source) : Set.of()));
        }

        /** Begins to start. */
        public Replica start() {
            List<String> options = new ArrayList<>(jvmOptions);
            options.add("-Dpekko.remote.artery.canonical.port=" + fromPeers.port());
            options.add("-Dpekko.remote.artery.advanced.tcp.outbound-client-hostname=" + source.getHostAddress());
            process = new SortieProcess(
                    folder,
                    httpPort,
                    options,
                    Map.of(),
                    "--spring.datasource.url="
                            + database.replace(":" + Postgres.shared().port() + "/", ":" + toDatabase.port() + "/"),
                    "--sortie.grpc.port=" + grpcPort,
                    "--sortie.cluster.port=" + clusterPort,
                    "--sortie.cluster.forward-port=" + forwardPort,
                    "--sortie.cluster.seeds="
                            + all.stream()
                                    .map(seed -> "localhost:" + seed.fromPeers.port())
                                    .collect(Collectors.joining(",")));
            return this;
        }

        public SortieProcess process() {
            return process;
        }

        public Client client() {
            return new Client("http://127.0.0.1:" + httpPort);
        }

        public int shards() {
            return (int) client().metric("sortie_shards");
        }

        public boolean isReady() {
            return client().get("/actuator/health/readiness").status() == 200;
        }

        public void freeze() throws IOException, InterruptedException {
            signal("STOP");
            Instant noticed = Instant.now().plus(FAILED_PROBES);
            robotsEntrance.avoid(port -> port == grpcPort && Instant.now().isAfter(noticed));
        }

        public void wake() throws IOException, InterruptedException {
            signal("CONT");
            robotsEntrance.avoid(port -> false);
        }

        private void signal(String name) throws IOException, InterruptedException {
            String command = "kill -" + name + " " + process.process().pid();
            assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor())
                    .isZero();
        }
    }

    public Replicas(Path folder, List<String> jvmOptions) throws IOException {
        this.folder = folder;
        this.jvmOptions = jvmOptions;
    }

    public List<Replica> all() {
        return all;
    }

    public Replica get(int index) {
        return all.get(index);
    }

    public List<Replica> without(Replica replica) {
        return all.stream().filter(other -> other != replica).toList();
    }

    /** Where robots dial in. */
    public String grpcUrl() {
        return "grpc://127.0.0.1:" + robotsEntrance.port();
    }

    /** Waits until these replicas are the whole cluster, and have equal shares of the shards. */
    public static void awaitSharing(List<Replica> replicas) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .failFast(() -> replicas.forEach(
                        replica -> assertThat(replica.process.process().isAlive())
                                .as(replica.process::log)
                                .isTrue()))
                .untilAsserted(() -> {
                    assertThat(replicas).allMatch(Replica::isReady);
                    List<Integer> shares =
                            replicas.stream().map(Replica::shards).toList();
                    assertThat(shares).allMatch(share -> share >= MissionStore.SHARDS / replicas.size());
                    assertThat(shares.stream().mapToInt(share -> share).sum()).isEqualTo(MissionStore.SHARDS);
                    assertThat(replicas)
                            .allMatch(replica -> replica.client().metric("sortie_cluster_replicas") == replicas.size());
                });
    }

    @Override
    public void close() throws IOException {
        robotsEntrance.close();
        for (Replica replica : all) {
            if (replica.process != null) {
                replica.process.close();
            }
            replica.fromPeers.close();
            replica.toDatabase.close();
        }
    }
}
