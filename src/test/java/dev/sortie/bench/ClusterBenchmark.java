package dev.sortie.bench;

import dev.sortie.testing.BusyRobots;
import dev.sortie.testing.Replicas;
import dev.sortie.testing.Replicas.Replica;
import dev.sortie.testing.Submitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * Measures for how long robots wait while replicas are killed, frozen, cut off and restarted. Its argument is the number
 * of robots. With 0 it measures what an idle replica and passing a request on cost.
 */
public final class ClusterBenchmark {
    private static final int STEP_MILLIS = 500;
    private static final int REQUESTS = 3000;
    private static final Duration BETWEEN_SUBMISSIONS = Duration.ofMillis(100);

    private interface Step {
        void on(Replica replica) throws Exception;
    }

    private final Replicas replicas;
    private final BusyRobots robots;

    private ClusterBenchmark(Replicas replicas, BusyRobots robots) {
        this.replicas = replicas;
        this.robots = robots;
    }

    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 30;
        Path folder = Files.createTempDirectory(Path.of("target"), "cluster-").toAbsolutePath();
        System.out.printf("3 replicas, %d robots with a step every %d ms; logs in %s%n", count, STEP_MILLIS, folder);
        try (BusyRobots robots = new BusyRobots();
                Replicas replicas = new Replicas(folder, List.of("-Xmx512m"))) {
            replicas.all().forEach(Replica::start);
            Replicas.awaitSharing(replicas.all());
            ClusterBenchmark benchmark = new ClusterBenchmark(replicas, robots);
            if (count == 0) {
                benchmark.costs();
            } else {
                robots.start(replicas, count, STEP_MILLIS);
                benchmark.faults();
            }
        }
        System.exit(0);
    }

    private void costs() throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            replicas.all().forEach(this::read);
        }
        for (Replica replica : replicas.all()) {
            double forwarded = replica.client().metric("sortie_cluster_forwarded_total");
            long cpu = cpuNanos();
            long median = read(replica);
            System.out.printf(
                    "GET /robots/sim-1 %s: median %.2f ms, %.2f ms of the replicas' CPU%n",
                    replica.client().metric("sortie_cluster_forwarded_total") > forwarded
                            ? "passed on"
                            : "on its owner",
                    median / 1e6,
                    (double) (cpuNanos() - cpu) / 1e6 / REQUESTS);
        }
        Thread.sleep(5000);
        long cpu = cpuNanos();
        Thread.sleep(10_000);
        System.out.printf("An idle replica: %.1f%% of a core%n", (double) (cpuNanos() - cpu) / 1e8 / 3);
    }

    private void faults() throws Exception {
        System.out.printf("%-52s %s%n", "", "Longest wait of a robot");
        for (Replica replica : replicas.all()) {
            try (Submitter load = new Submitter(replicas.all(), BETWEEN_SUBMISSIONS)) {
                robots.takeLongestHold();
                replica.process().stop();
                report("SIGTERM");
                replica.start();
                Replicas.awaitSharing(replicas.all());
                report("  and its return");
                load.verify(replica.client());
            }
        }
        // The replicas are now ordered by age.
        fault("kill -9 of the oldest", 0, replica -> replica.process().kill(), Replica::start);
        fault("kill -9 of the youngest", 0, replica -> replica.process().kill(), Replica::start);
        fault("SIGSTOP of the oldest", 1, Replica::freeze, Replica::wake);
        fault(
                "The oldest is cut off from its peers",
                2,
                replica -> replica.fromPeers.freezeAfter(0),
                replica -> replica.fromPeers.thaw());
        // Without submissions, which a replica refuses while it has no database.
        replicas.get(0).toDatabase.freezeAfter(0);
        Replicas.awaitSharing(replicas.without(replicas.get(0)));
        report("The oldest is cut off from the database");
        replicas.get(0).toDatabase.thaw();
        Replicas.awaitSharing(replicas.all());

        // Of two, the one with the higher address waits longer before it decides.
        replicas.get(2).process().stop();
        int lower = replicas.get(0).fromPeers.port() < replicas.get(1).fromPeers.port() ? 0 : 1;
        Replicas.awaitSharing(replicas.without(replicas.get(2)));
        robots.awaitProgress();
        robots.takeLongestHold();
        replicas.get(lower).process().kill();
        report("kill -9 of one of two");
    }

    private void fault(String name, int index, Step fault, Step repair) throws Exception {
        Replica replica = replicas.get(index);
        try (Submitter load = new Submitter(replicas.without(replica), BETWEEN_SUBMISSIONS)) {
            robots.takeLongestHold();
            fault.on(replica);
            Replicas.awaitSharing(replicas.without(replica));
            report(name);
            repair.on(replica);
            Replicas.awaitSharing(replicas.all());
            report("  and its return");
            System.out.printf("  %d submissions meanwhile, all done once%n", load.verify(replica.client()));
        }
    }

    private void report(String name) {
        robots.awaitProgress();
        System.out.printf(
                "%-52s %.2f s%n", name, (double) robots.takeLongestHold().toMillis() / 1000);
    }

    /** The median nanoseconds of a request. */
    private long read(Replica replica) {
        long[] times = new long[REQUESTS];
        for (int i = 0; i < REQUESTS; i++) {
            long began = System.nanoTime();
            replica.client().get("/robots/sim-1").expect(200);
            times[i] = System.nanoTime() - began;
        }
        Arrays.sort(times);
        return times[REQUESTS / 2];
    }

    private long cpuNanos() {
        return replicas.all().stream()
                .mapToLong(replica -> replica.process()
                        .process()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toNanos())
                .sum();
    }
}
