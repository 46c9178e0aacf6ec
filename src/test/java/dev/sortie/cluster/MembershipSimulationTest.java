package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.sortie.cluster.SimulatedCluster.Machine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Network faults from seeds. A failure names its seed, and {@code -Dseeds=5000} runs more of them. */
class MembershipSimulationTest {
    private static final int SEEDS = Integer.getInteger("seeds", 40);
    private static final long MINUTE = 60_000;
    private static final Logger LOG = (Logger) LoggerFactory.getLogger("dev.sortie.cluster");

    private SimulatedCluster cluster;

    /** In a random order. */
    private List<Machine> machines;

    @BeforeAll
    static void silenceTheLog() {
        LOG.setLevel(Level.ERROR);
    }

    @AfterAll
    static void restoreTheLog() {
        LOG.setLevel(null);
    }

    @Test
    void blipsOfOneReplicaNeverDownAnother() {
        forSeeds(3, () -> {
            for (int blip = 0; blip < 20; blip++) {
                Collections.shuffle(machines, cluster.random);
                Machine victim = machines.get(0);
                int before = evictions(allBut(1));
                long length = 3000L + cluster.random.nextInt(3001);
                // TCP doubles its pause between attempts, so a link may stay silent for as long again.
                allBut(1).forEach(other -> cut(victim, other, length + cluster.random.nextLong(length + 500)));
                switch (cluster.random.nextInt(3)) {
                    case 0 -> victim.loseDatabase(length);
                    case 1 -> victim.freeze(length);
                    default -> {}
                }
                cluster.run(13_000);
                awaitWhole();
                assertThat(evictions(allBut(1))).isEqualTo(before);
            }
        });
    }

    @Test
    void aBlipBetweenReplicasThatKeepTheDatabaseEvictsNobody() {
        forSeeds(3, () -> {
            allBut(1).forEach(other -> cut(machines.get(0), other, 6000));
            cluster.run(MINUTE);
            assertThat(evictions(machines)).isZero();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void aLongCutOfOneLinkEvictsOneOfItsEndsOnce(int size) {
        forSeeds(size, () -> {
            cut(machines.get(0), machines.get(1), 5 * MINUTE);
            cluster.run(11_000);
            List<Machine> staying = machines.stream().filter(Machine::isMember).toList();
            assertThat(staying).hasSize(size - 1).containsAll(allBut(2));

            cluster.run(5 * MINUTE - 12_000);
            assertThat(cluster.isMadeOf(staying)).isTrue();
            cluster.run(6000);
            assertThat(cluster.isMadeOf(machines)).isTrue();
            assertThat(evictions(machines)).isOne();
        });
    }

    @Test
    void aLinkThatKeepsFailingIsSoonLeftAlone() {
        forSeeds(3, () -> {
            for (int round = 0; round < 12; round++) {
                cut(machines.get(0), machines.get(1), 15_000);
                cluster.run(25_000);
            }
            assertThat(evictions(machines)).isBetween(1, 5);
            awaitWhole();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5, 8})
    void ofASplitTheLargerSideGoesOn(int size) {
        forSeeds(size, () -> {
            int few = (size - 1) / 2;
            machines.subList(0, few).forEach(one -> allBut(few).forEach(other -> cut(one, other, 30_000)));
            cluster.run(12_000);
            assertThat(cluster.isMadeOf(allBut(few))).isTrue();
            awaitWhole();
            assertThat(evictions(allBut(few))).isZero();
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 5500", "2, 7500"})
    void theSurvivorsSoonGoOnWithoutTheDead(int dead, long within) {
        forSeeds(3, () -> {
            machines.subList(0, dead).forEach(machine -> machine.freeze(MINUTE));
            cluster.run(within);
            assertThat(cluster.isMadeOf(allBut(dead))).isTrue();
        });
    }

    @Test
    void aReplicaWithoutTheDatabaseIsEvicted() {
        forSeeds(3, () -> {
            machines.get(0).loseDatabase(20_000);
            cluster.run(8000);
            assertThat(cluster.isMadeOf(allBut(1))).isTrue();
            awaitWhole();
        });
    }

    @Test
    void anOutageOfTheDatabaseOrAPauseOfAllEvictsNobodyEvenDuringABlip() {
        forSeeds(3, () -> {
            long length = 1000L + cluster.random.nextInt(20_000);
            Consumer<Machine> fault = cluster.random.nextBoolean()
                    ? machine -> machine.loseDatabase(length + cluster.random.nextInt(1000))
                    : machine -> machine.freeze(length + cluster.random.nextInt(1000));
            machines.forEach(fault);
            cluster.run(length - 1000);
            allBut(1).forEach(other -> cut(machines.get(0), other, 4000));
            cluster.run(MINUTE);
            assertThat(evictions(machines)).isZero();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEvictedReplicaDoesNotReplaceTheClusterAfterAnOutageOfTheDatabase(boolean restarts) {
        forSeeds(3, () -> {
            allBut(1).forEach(other -> cut(machines.get(0), other, MINUTE));
            cluster.run(15_000);
            long length = 5000L + cluster.random.nextInt(15_000);
            machines.forEach(machine -> machine.loseDatabase(length + cluster.random.nextInt(2000)));
            if (restarts) {
                machines.get(0).crash(length);
            }
            cluster.run(40_000);
            assertThat(evictions(allBut(1))).isZero();
            assertThat(cluster.isMadeOf(allBut(1))).isTrue();
            awaitWhole();
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 2000", "3, 10000"})
    void afterAllHaveCrashedANewClusterIsSoonFormed(int size, long within) {
        forSeeds(size, () -> {
            machines.forEach(machine -> machine.crash(6000));
            cluster.run(6000 + within);
            assertThat(cluster.isMadeOf(machines)).isTrue();
        });
    }

    @Test
    void afterAnyFaultsAllAreOneClusterAgain() {
        forSeeds(4, () -> {
            for (int fault = 0; fault < 30; fault++) {
                Collections.shuffle(machines, cluster.random);
                long length = cluster.random.nextInt(20_000);
                switch (cluster.random.nextInt(4)) {
                    case 0 -> machines.get(0).loseDatabase(length);
                    case 1 -> machines.get(0).freeze(length);
                    default -> cut(machines.get(0), machines.get(1), length);
                }
                cluster.run(cluster.random.nextInt(6000));
            }
            cluster.run(20_000);
            awaitWhole();
        });
    }

    private void forSeeds(int size, Runnable scenario) {
        for (int seed = 0; seed < SEEDS; seed++) {
            cluster = new SimulatedCluster(seed, size);
            machines = new ArrayList<>(cluster.machines);
            Collections.shuffle(machines, cluster.random);
            try {
                assertThat(cluster.isMadeOf(machines)).isTrue();
                scenario.run();
            } catch (AssertionError e) {
                throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    /** Cuts a link in one direction, which is as bad as both. */
    private void cut(Machine one, Machine other, long millis) {
        if (cluster.random.nextBoolean()) {
            one.cutTo(other, millis);
        } else {
            other.cutTo(one, millis);
        }
    }

    private void awaitWhole() {
        for (int second = 0; !cluster.isMadeOf(machines); second++) {
            assertThat(second).as("seconds until all are members again").isLessThan(60);
            cluster.run(1000);
        }
    }

    private List<Machine> allBut(int first) {
        return machines.subList(first, machines.size());
    }

    private static int evictions(List<Machine> some) {
        return some.stream().mapToInt(machine -> machine.evictions).sum();
    }
}
