package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs random trees of loops twice. While one run sleeps, the other is ticked on, and must come back to the same state
 * without a command. At all other times the two must agree after each tick.
 */
class SleepingLoopsTest {
    private static final int TREES = 800;
    private static final int STEPS = 150;
    private static final int LONGEST_CYCLE = 2000;
    private static final String FOR_EVER = "RetryUntilSuccessful num_attempts='-1'";

    @Test
    void aRunThatSleepsDoesWhatOneDoesThatNeverSleeps() {
        int cycles = 0;
        for (int seed = 0; seed < TREES; seed++) {
            Random random = new Random(seed);
            Trees trees = new Trees(random);
            Runs runs = new Runs(
                    random.nextBoolean() ? trees.loop(3) : element("Parallel", trees.loop(2) + trees.loop(3)), random);
            for (int step = 0; step < STEPS && !runs.sleeper.isOver(); step++) {
                runs.step();
            }
            cycles += runs.longCycles;
        }
        assertThat(cycles).as("sleeps in rounds of several ticks").isGreaterThan(TREES);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void aTimeoutThatEachRoundStartsAnewIsNotSleptThroughWhereverAMillisecondEnds(int ticksInTheFirst) {
        String never = "<ScriptCondition code='false'/>";
        String timed = element("Timeout msec='500'", element("RetryUntilSuccessful num_attempts='4'", never));
        String twice = element("RetryUntilSuccessful num_attempts='2'", never);
        TreeState state = new TestRun(element("Parallel", element(FOR_EVER, twice) + element(FOR_EVER, timed))).state;
        Ticker ticker = Ticker.forMissions();

        for (int tick = 1; tick < 20; tick++) {
            ticker.tick(state, Math.max(0, tick - ticksInTheFirst));
            assertThat(state.isSettled()).as("after tick %d", tick).isFalse();
        }
    }

    private static String element(String tag, String children) {
        return "<" + tag + ">" + children + "</" + tag.split(" ", 2)[0] + ">";
    }

    private static final class Runs {
        final TreeState sleeper;
        int longCycles;

        private final String tree;
        private final Random random;
        private final TreeState awake;
        private final RecordedCommands sleepersCommands = new RecordedCommands();
        private final RecordedCommands awakeCommands = new RecordedCommands();
        private final TreeDriver watching = new TreeDriver(Ticker.forMissions());
        private final TreeDriver plain = new TreeDriver(new Ticker());
        private long time = 1;

        Runs(String tree, Random random) {
            this.tree = tree;
            this.random = random;
            Program program = new TestRun(tree).program;
            sleeper = new TreeState(program, sleepersCommands, true);
            awake = new TreeState(program, awakeCommands, false);
            both().forEach(state -> state.write(Map.of("a", 0L, "b", 0L, "c", 0L)));
        }

        void step() {
            if (random.nextInt(sleeper.isSettled() ? 2 : 40) == 0) {
                giveInput();
            }
            long quietUntil = TreeDriver.quietUntil(sleeper);
            if (time + 1 < quietUntil) {
                time = Math.min(time + 1 + random.nextInt(400), quietUntil - 1);
                cycleWithoutTheSleeper();
            } else {
                // Several ticks fall into one millisecond, as in a mission's bursts.
                time += sleeper.wantsTick() ? random.nextInt(4) / 3 : 1;
                watching.tick(sleeper, time);
                plain.tick(awake, time);
            }
            assertThat(contents(awake)).as(tree).isEqualTo(contents(sleeper));
            assertThat(awakeCommands.log).as(tree).isEqualTo(sleepersCommands.log);
        }

        private void cycleWithoutTheSleeper() {
            List<Object> asleep = contents(sleeper);
            int ticks = 0;
            do {
                plain.tick(awake, time);
            } while (++ticks < LONGEST_CYCLE
                    && !awake.isOver()
                    && !contents(awake).equals(asleep));
            longCycles += ticks > 1 ? 1 : 0;
        }

        private void giveInput() {
            int kind = random.nextInt(20);
            if (kind == 0) {
                Interruption interruption = List.of(Interruption.CANCEL, Interruption.PREEMPT, Interruption.PROCEED)
                        .get(random.nextInt(3));
                both().forEach(state -> state.interrupt(interruption));
            } else if (kind < 3) {
                both().forEach(state -> state.interrupt(Interruption.STOPS_CONFIRMED));
            } else if (kind < 7) {
                finishAnAction(random.nextBoolean());
            } else if (kind < 10) {
                boolean clear = random.nextBoolean();
                both().forEach(state -> state.setTelemetry("Clear", clear));
            } else {
                Map<String, Object> entry = Map.of(new Trees(random).entry(), (long) random.nextInt(2));
                both().forEach(state -> state.write(entry));
            }
        }

        private void finishAnAction(boolean success) {
            for (int id = 1; id <= sleeper.program().size(); id++) {
                if (sleeper.program().node(id) instanceof RemoteAction action
                        && sleeper.status(id) == Status.RUNNING
                        && !action.isWaitingToStart(sleeper)) {
                    both().forEach(state -> action.finish(state, success, Map.of(), ""));
                    return;
                }
            }
        }

        private List<TreeState> both() {
            return List.of(sleeper, awake);
        }

        private static List<Object> contents(TreeState state) {
            return List.of(
                    state.outcome(),
                    state.blackboard(),
                    IntStream.rangeClosed(1, state.program().size())
                            .map(state::status)
                            .boxed()
                            .toList(),
                    Arrays.stream(state.words, 0, state.program().layout().words)
                            .boxed()
                            .toList(),
                    Arrays.asList(state.cells.clone()),
                    state.interruptions == null ? 0 : state.interruptions.pack());
        }
    }

    /** Mostly conditions and nodes that yield, so that many rounds take several ticks and change nothing. */
    private record Trees(Random random) {
        String loop(int depth) {
            return switch (random.nextInt(5)) {
                case 0 -> element("KeepRunningUntilFailure", element("ForceSuccess", node(depth)));
                case 1 -> element("Repeat num_cycles='-1'", node(depth));
                case 2 -> element(FOR_EVER, node(depth));
                default -> element(FOR_EVER, element("ForceFailure", node(depth)));
            };
        }

        String entry() {
            return pick("a", "b", "c");
        }

        private String node(int depth) {
            return switch (depth == 0 ? 0 : random.nextInt(12)) {
                case 0 -> leaf();
                case 1 -> loop(depth - 1);
                case 2, 3 -> element("Timeout msec='" + pick("3", "200", "900") + "'", node(depth - 1));
                case 4, 5, 6 -> element(decorator(), node(depth - 1));
                default -> element(control(), node(depth - 1) + node(depth - 1));
            };
        }

        private String control() {
            return pick(
                    "AsyncSequence",
                    "AsyncSequence",
                    "AsyncFallback",
                    "AsyncFallback",
                    "SequenceWithMemory",
                    "Sequence _onHalted='c := 1'",
                    "Fallback",
                    "Parallel",
                    "IfThenElse",
                    "WhileDoElse",
                    "Finally");
        }

        private String decorator() {
            return pick(
                    "RetryUntilSuccessful num_attempts='3'",
                    "Repeat num_cycles='2'",
                    "Repeat num_cycles='4' _while='" + test() + "'",
                    "Inverter _skipIf='" + test() + "'",
                    "Throttle min_interval_ms='" + pick("0", "2", "300") + "'",
                    "Delay delay_msec='" + pick("0", "2") + "'",
                    "Precondition else='RUNNING' if='" + test() + "'",
                    pick("SkipUnlessUpdated", "WaitValueUpdate") + " entry='" + entry() + "'",
                    "ForEach items='[0, 1]' item='{c}'",
                    pick("RunOnce", "CachedCondition"),
                    pick("Uninterruptible", "Restartable"));
        }

        private String leaf() {
            return switch (random.nextInt(12)) {
                case 0 -> "<Drive/>";
                case 1 -> "<Clear/>";
                case 2 -> pick("<Sleep msec='2'/>", "<WasEntryUpdated entry='" + entry() + "'/>");
                case 3, 4 -> "<Script code='" + entry() + " := " + pick("0", "1", "1 - " + entry()) + "'/>";
                default -> "<ScriptCondition code='" + test() + "'/>";
            };
        }

        private String test() {
            return entry() + " == " + random.nextInt(2);
        }

        private String pick(String... options) {
            return options[random.nextInt(options.length)];
        }
    }
}
