package dev.sortie.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.memory.MemoryBudget.Use;
import dev.sortie.testing.LargeInputs;
import dev.sortie.testing.RobotProcess;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.TreeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryBudgetTest {
    private static final long MIB = 1 << 20;

    private final MemoryBudget budget = new MemoryBudget(384 * MIB);
    private final Workers workers = new Workers(budget, 1, new Pace(() -> new Pace.Ticks(0, 0)));

    private static void assertRefused(Runnable request, boolean forNow) {
        assertThatThrownBy(request::run)
                .isInstanceOfSatisfying(
                        NoRoom.class, noRoom -> assertThat(noRoom.isTemporary()).isEqualTo(forNow));
    }

    private void work(Runnable task) {
        workers.patient(Runnable::run).execute(task);
    }

    private void count(long bytes) {
        work(() -> Work.count(bytes));
    }

    @Test
    void whatMayFitLaterIsToldApartFromWhatNeverDoes() {
        try (Reservation other = budget.reserve(Use.REQUESTS)) {
            other.add(200 * MIB);
            assertRefused(() -> count(100 * MIB), true);
            assertRefused(() -> count(300 * MIB), false);
        }
        count(100 * MIB);
        assertThat(budget.used(Use.REQUESTS)).isZero();
    }

    @Test
    void requestsThatFillTheBudgetHoldUpNeitherSmallOnesNorRobots() {
        budget.reserve(Use.REQUESTS).add(budget.limit(Use.REQUESTS));

        assertRefused(() -> count(MIB), true);
        count(100 << 10);
        budget.reserve(Use.ROBOTS).add(10 * MIB);
        budget.reserve(Use.REPORTS).add(MIB);
        assertThat(budget.used(Use.ROBOTS)).isEqualTo(10 * MIB);
    }

    @Test
    void whatLastsSharesOneLimitAndLeavesRoomForRequests() {
        budget.reserve(Use.ROBOTS).add(100 * MIB);

        budget.requireRoom(Use.MISSIONS, 80 * MIB, 0);
        assertRefused(() -> budget.requireRoom(Use.MISSIONS, 100 * MIB, 0), true);
        budget.reserve(Use.MISSIONS).add(80 * MIB);
        count(40 * MIB);
    }

    @Test
    void aSharedTreeCountsOnceAndUntilItsLastHolderLetsGo() {
        Measured tree = () -> 50 * MIB;
        Reservation mission = budget.reserve(Use.MISSIONS);
        Reservation reply = budget.reserve(Use.REQUESTS);
        mission.share(tree);
        reply.share(tree);
        assertThat(List.of(budget.used(Use.MISSIONS), budget.used(Use.REQUESTS)))
                .containsExactly(50 * MIB, 0L);

        mission.close();
        assertThat(List.of(budget.used(Use.MISSIONS), budget.used(Use.REQUESTS)))
                .containsExactly(0L, 50 * MIB);
        reply.close();
        assertThat(budget.used(Use.REQUESTS)).isZero();
    }

    @Test
    void aHeavyTaskNeedsTheTurnButSmallOnesAndRecoveryDoNot() {
        Executor impatient = workers.impatient(Runnable::run);
        impatient.execute(() -> {
            Work.count(200 * MIB);

            assertRefused(() -> impatient.execute(() -> Work.count(Work.HEAVY_BYTES + 1)), true);
            impatient.execute(() -> Work.count(MIB));
            workers.mandatory(Runnable::run, 1).execute(() -> {
                Work.count(300 * MIB);
                assertThat(budget.used(Use.REQUESTS)).isGreaterThan(500 * MIB);
            });
        });
        impatient.execute(() -> Work.count(Work.HEAVY_BYTES + 1));
        assertThat(budget.used(Use.REQUESTS)).isZero();
    }

    @Test
    void aRefusalInTheMiddleOfAFileIsNoFaultInIt() {
        budget.reserve(Use.REQUESTS).add(budget.limit(Use.REQUESTS) - 4 * MIB);
        String xml = LargeInputs.file("<Go/>".repeat(30_000));
        String json = LargeInputs.list("[1.5]", 50_000);

        assertRefused(() -> work(() -> TreeFile.readAll(Sources.of(xml), new Findings())), true);
        assertRefused(() -> work(() -> Json.read("{\"a\":" + json + "}", Map.class)), true);
        assertRefused(() -> work(() -> Json.write(Map.of("a", Collections.nCopies(20, json)))), true);
    }

    @Test
    void textThatIsAllEscapesTakesLittleMoreThanItsJson() {
        budget.reserve(Use.REQUESTS).add(budget.limit(Use.REQUESTS) - 4 * MIB);
        String text = "a\n".repeat(300_000);

        work(() -> assertThat(Json.write(text)).isEqualTo("\"" + "a\\n".repeat(300_000) + "\""));
    }

    @Test
    void textBeyondLatin1ReachesTheLimitOfAStateSooner() {
        assertThat(Json.write("x".repeat(5000), 6000)).hasSize(5002);
        assertRefused(() -> Json.write("\u8def" + "x".repeat(5000), 6000), false);
    }

    @Test
    void noTreeOrValueTakesMoreThanIsCounted(@TempDir Path folder) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(HeapCheck.JVM_OPTIONS);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), HeapCheck.class.getName(), "0.05"));
        try (RobotProcess check = new RobotProcess(folder, command)) {
            int exit = check.exitCode();
            assertThat(exit).as(check.output()).isZero();
            assertThat(check.output()).contains("many small trees");
        }
    }

    @Test
    void aRefusalSaysWhetherOtherRequestsOrMissionsTakeTheRoom() {
        try (Reservation other = budget.reserve(Use.REQUESTS)) {
            other.add(150 * MIB);
            assertThatThrownBy(() -> count(100 * MIB)).hasMessageContaining("memory for requests is used up");
        }
        budget.reserve(Use.MISSIONS).add(150 * MIB);

        assertThatThrownBy(() -> count(100 * MIB)).hasMessageContaining("Unfinished missions");
    }
}
