package dev.sortie.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.BusyRobots;
import dev.sortie.testing.Replicas;
import dev.sortie.testing.Replicas.Replica;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/**
 * Cuts one of three replicas off for 3 to 6 s at a time, then cuts one link for long, and fails if that costs more than
 * it should. Its arguments are the number of blips and the seconds of the cut. For Linux only.
 */
public final class PartitionBenchmark {
    private static final String REJOINS = "sortie_cluster_rejoins_total";
    private static final String TAKEOVERS = "sortie_cluster_takeovers_total";

    /** Long enough for an eviction that a blip has set off to happen. */
    private static final Duration AFTERMATH = Duration.ofSeconds(6);

    private final Replicas replicas;
    private final BusyRobots robots;

    private PartitionBenchmark(Replicas replicas, BusyRobots robots) {
        this.replicas = replicas;
        this.robots = robots;
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("target"), "partition-").toAbsolutePath();
        System.out.printf("3 replicas and 9 robots; logs in %s%n", folder);
        try (BusyRobots robots = new BusyRobots();
                Replicas replicas = new Replicas(folder, SortieProcess.QUICK_START)) {
            replicas.all().forEach(Replica::start);
            Replicas.awaitSharing(replicas.all());
            robots.start(replicas, 9, 500);
            PartitionBenchmark benchmark = new PartitionBenchmark(replicas, robots);
            benchmark.blips(args.length > 0 ? Integer.parseInt(args[0]) : 20);
            benchmark.cut(Duration.ofSeconds(args.length > 1 ? Integer.parseInt(args[1]) : 300));
        }
        System.exit(0);
    }

    private void blips(int count) throws InterruptedException {
        Random random = new Random(1);
        for (int blip = 0; blip < count; blip++) {
            Replica victim = replicas.get(blip % 3);
            List<Replica> majority = replicas.without(victim);
            int ofMajority = sum(majority, REJOINS);
            int ofVictim = sum(List.of(victim), REJOINS);
            int millis = 3000 + random.nextInt(3001);
            boolean alsoDatabase = blip % 2 == 1;

            victim.cutFrom(majority);
            if (alsoDatabase) {
                victim.toDatabase.freezeAfter(0);
            }
            Thread.sleep(millis);
            victim.cutFrom(List.of());
            victim.toDatabase.thaw();
            Thread.sleep(AFTERMATH.toMillis());
            Replicas.awaitSharing(replicas.all());

            assertThat(sum(majority, REJOINS)).as("evictions of the majority").isEqualTo(ofMajority);
            report("Blip of %d ms from the peers%s: %d evicted"
                    .formatted(
                            millis, alsoDatabase ? " and the database" : "", sum(List.of(victim), REJOINS) - ofVictim));
        }
    }

    private void cut(Duration length) throws InterruptedException {
        int evictions = sum(replicas.all(), REJOINS);
        int shards = sum(replicas.all(), TAKEOVERS);
        int ofBystander = sum(List.of(replicas.get(2)), REJOINS);

        replicas.get(0).cutFrom(List.of(replicas.get(1)));
        Thread.sleep(length.toMillis());
        List<Replica> ready = replicas.all().stream().filter(Replica::isReady).toList();
        assertThat(ready).hasSize(2).contains(replicas.get(2));
        Replicas.awaitSharing(ready);
        replicas.get(0).cutFrom(List.of());
        long mendedAt = System.nanoTime();
        Replicas.awaitSharing(replicas.all());

        evictions = sum(replicas.all(), REJOINS) - evictions;
        assertThat(evictions).isBetween(1, 2);
        assertThat(sum(List.of(replicas.get(2)), REJOINS)).isEqualTo(ofBystander);
        report("Cut of one link for %d s: %d evicted, %d shards taken over, equal shares %d s after its end"
                .formatted(
                        length.toSeconds(),
                        evictions,
                        sum(replicas.all(), TAKEOVERS) - shards,
                        Duration.ofNanos(System.nanoTime() - mendedAt).toSeconds()));
    }

    private void report(String what) {
        robots.awaitProgress();
        System.out.printf(
                "%s; a robot waited up to %d ms%n",
                what, robots.takeLongestHold().toMillis());
    }

    private static int sum(List<Replica> some, String metric) {
        return (int) some.stream()
                .mapToDouble(replica -> replica.client().metric(metric))
                .sum();
    }
}
