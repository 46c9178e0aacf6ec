package dev.sortie.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PaceTest {
    private long millis;
    private long ticks;
    private long late;
    private final Pace pace =
            new Pace(() -> new Pace.Ticks(ticks, late), () -> millis * 1_000_000, nanos -> pass(nanos / 1_000_000));

    /** A hundred missions tick every 10 ms. */
    private void pass(long time) {
        millis += time;
        ticks += 10 * time;
    }

    /** A heavy task of one second, in which the collector stops all missions this often. */
    private void work(int pauses) {
        pass(1000);
        late += 100L * pauses;
    }

    private long rest() {
        long before = millis;
        pace.rests().accept(Pace.Rest.BEFORE_WORK);
        return millis - before;
    }

    @Test
    void afterACalmTimeAHeavyTaskDoesNotWait() {
        assertThat(rest()).isZero();
        work(5);
        assertThat(rest()).isZero();
    }

    @Test
    void anEndlessRowOfHeavyTasksKeepsTheTicksOnTime() {
        for (int i = 0; i < 200; i++) {
            pace.rests().accept(Pace.Rest.BEFORE_WORK);
            work(1);
        }

        assertThat((double) late / (double) ticks).isBetween(0.005, 0.006);
    }

    @Test
    void aRequestRestsOnlyOnceForAllItsTasks() {
        work(20);
        Runnable answered = pace.arrived();
        pass(500);

        assertThat(rest()).isEqualTo(2000);
        work(5);
        assertThat(rest()).isZero();

        answered.run();
        assertThat(rest()).isEqualTo(2500);
    }

    @Test
    void aSlowUploadDoesNotEndTheRests() {
        Runnable unused = pace.arrived();
        pass(10_000);
        work(30);

        assertThat(rest()).isEqualTo(2500);
    }

    @Test
    void oneLateTickOfAnIdleServiceHoldsNothingUp() {
        millis += 1000;
        ticks++;
        late++;

        assertThat(rest()).isZero();
    }

    @Test
    void onlyTasksThatAreHeavyAndMayWaitRest() {
        Workers workers = new Workers(new MemoryBudget(384 << 20), 1, pace);
        Runnable heavy = () -> Work.count(Work.HEAVY_BYTES + 1);
        work(20);

        workers.patient(Runnable::run).execute(() -> Work.count(Work.HEAVY_BYTES));
        workers.impatient(Runnable::run).execute(heavy);
        workers.mandatory(Runnable::run, 1).execute(heavy);
        assertThat(millis).isEqualTo(1000);

        workers.patient(Runnable::run).execute(heavy);
        assertThat(millis).isEqualTo(3500);
    }

    @Test
    void aHeavyTaskThatIsMostlyDoneRestsForWhatIsLeftOfFourSeconds() {
        Executor patient = new Workers(new MemoryBudget(384 << 20), 1, pace).patient(Runnable::run);
        work(20);
        Runnable unused = pace.arrived();

        patient.execute(() -> {
            Work.handToLoop(5000);
            Work.mostlyDone();
        });
        assertThat(millis).isEqualTo(1000);

        patient.execute(() -> {
            Work.handToLoop(18_000);
            assertThat(millis).isEqualTo(3500);
            work(5);
            Work.mostlyDone();
        });
        assertThat(millis).isEqualTo(5000);
    }

    @Test
    void aRequestThatIsLateAlreadyRestsNoMore() {
        work(30);
        Runnable unused = pace.arrived();
        assertThat(rest()).isEqualTo(2500);
        pass(3000);
        work(30);

        assertThat(rest()).isZero();
    }

    @Test
    void aTaskWithoutARequestRestsFourSecondsInAll() {
        Consumer<Pace.Rest> rests = pace.rests();
        work(30);

        Stream.of(Pace.Rest.values()).forEach(rests);

        assertThat(millis).isEqualTo(4000);
    }
}
