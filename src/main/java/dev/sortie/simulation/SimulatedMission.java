package dev.sortie.simulation;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Failure;
import dev.sortie.engine.Interruption;
import dev.sortie.engine.Interruptions;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.Wait;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The life of a dry run's mission: what an operator, a more urgent mission and the time limits do to it. It follows the
 * rules of a mission's {@code Endings} and {@code Preemption}, and {@code SimulationAgreementTest} holds the two together.
 */
final class SimulatedMission {
    private static final String OPERATOR = "operator";

    private enum Turn {
        HAS_ROBOT,
        YIELDING,
        PREEMPTED
    }

    private final Scenario.Interventions plan;
    private final RunClock clock;
    private final ScriptedRobot robot;
    private final Queue<Scenario.OperatorCommand> commands;
    private final Queue<Scenario.Preemption> preemptions;
    private final Queue<Scenario.Answer> answers;

    private TreeState tree;
    private Turn turn = Turn.HAS_ROBOT;
    private long robotBackAt;
    private boolean paused;

    /** Whether the pause is Sortie's own, for an operator to decide how to go on. */
    private boolean asking;

    /** A mission that is resumed has one tick before a preemption that waited for that gets its turn. */
    private boolean owesTick;

    private boolean canceled;
    private long cleanupsEndAt = TreeState.NEVER;
    private int failedCleanups;
    private boolean forced;
    private @Nullable Failure failedBeforeForce;
    private @Nullable Failure timeout;
    private HistoryEntry.State shown = new HistoryEntry.State(0, MissionState.QUEUED, null);

    SimulatedMission(Scenario.Interventions plan, RunClock clock, ScriptedRobot robot, TreeState tree) {
        this.plan = plan;
        this.clock = clock;
        this.robot = robot;
        this.tree = tree;
        commands = inOrder(plan.commands(), Scenario.OperatorCommand::atMs);
        preemptions = inOrder(plan.preemptions(), Scenario.Preemption::atMs);
        answers = inOrder(plan.answers(), Scenario.Answer::atMs);
        showState();
    }

    void attach(TreeState restored) {
        tree = restored;
    }

    /** Whether the tree's clock stands still. */
    boolean isStopped() {
        return paused || turn == Turn.PREEMPTED;
    }

    /** Whether the coming tick may not be skipped. */
    boolean owesTick() {
        return owesTick;
    }

    void ticked() {
        owesTick = false;
        reconcile();
    }

    boolean isCanceled() {
        return canceled;
    }

    /** The last clean-up that failed, or null. As in a mission, one that was only given up does not count. */
    @Nullable
    Failure failedCleanup() {
        if (forced) {
            return failedBeforeForce;
        }
        Interruptions interruptions = tree.interruptionState();
        return interruptions == null || interruptions.failedCleanups() == 0 || tree.error() != null
                ? null
                : interruptions.lastFailedCleanup(tree);
    }

    /** The time limit that has ended the run, or null. */
    @Nullable
    Failure timeout() {
        return timeout;
    }

    /** False while {@link #ticked} has nothing to do before {@link #nextEventAt}, whatever the ticks do. */
    boolean needsEachTick() {
        return tree.interruptionState() != null || !answers.isEmpty() || owesTick || clock.hasListener();
    }

    long nextEventAt() {
        long next = commands.isEmpty() ? TreeState.NEVER : commands.element().atMs();
        if (turn == Turn.PREEMPTED) {
            next = Math.min(next, robotBackAt);
        } else if (!preemptions.isEmpty() && preemptions.element().atMs() > clock.now) {
            next = Math.min(next, preemptions.element().atMs());
        }
        if (!answers.isEmpty() && robot.hasOpenQuestion()) {
            next = Math.min(next, Math.max(clock.now + 1, answers.element().atMs()));
        }
        if (robot.stoppedBy() > clock.now) {
            next = Math.min(next, robot.stoppedBy());
        }
        return isStopped() ? next : Math.min(next, clock.whenTreeReaches(timeLimit()));
    }

    /** Carries out what is due before the coming tick. Throws {@link Refusal} for an answer that does not fit. */
    void applyEvents() {
        while (!answers.isEmpty() && answers.element().atMs() <= clock.now && robot.hasOpenQuestion()) {
            robot.answer(answers.remove().answer());
            clock.note(new HistoryEntry.Given(clock.now, "answer", OPERATOR));
        }
        if (robot.stoppedBy() <= clock.now && interruptions(Interruptions::awaitsStops)) {
            interrupt(Interruption.STOPS_CONFIRMED);
        }
        if (turn == Turn.PREEMPTED && robotBackAt <= clock.now) {
            regainRobot();
        }
        while (!commands.isEmpty() && commands.element().atMs() <= clock.now && !tree.isOver()) {
            carryOut(commands.remove().command());
            reconcile();
        }
        if (!isStopped() && !tree.isOver() && clock.treeTime() >= timeLimit()) {
            runOutOfTime();
        }
        reconcile();
    }

    /** After a tick or an event, brings the robot, the clean-ups' time limit and the shown state in line with it. */
    private void reconcile() {
        if (!tree.isOver()) {
            if (isRobotWanted() && !owesTick) {
                offerRobot();
            }
            if (tree.isDecided() && cleanupsEndAt == TreeState.NEVER) {
                cleanupsEndAt = clock.treeTime() + Math.min(plan.cleanupTimeoutMs(), TreeState.NEVER / 2);
            }
            if (isStopped()) {
                robot.suspend(node -> true);
            } else {
                robot.restartSuspended();
            }
        }
        showState();
        clock.flush();
    }

    private boolean isRobotWanted() {
        return turn != Turn.PREEMPTED
                && !preemptions.isEmpty()
                && preemptions.element().atMs() <= clock.now;
    }

    private long timeLimit() {
        return tree.isDecided() ? cleanupsEndAt : requireNonNullElse(plan.timeoutMs(), TreeState.NEVER);
    }

    private void runOutOfTime() {
        if (tree.isDecided()) {
            timeout = Failure.of(
                    Failure.Kind.TIMEOUT, "The clean-ups reached their timeout of " + plan.cleanupTimeoutMs() + " ms.");
            force();
        } else {
            timeout =
                    Failure.of(Failure.Kind.TIMEOUT, "The mission reached its timeout of " + plan.timeoutMs() + " ms.");
            halt();
        }
    }

    /** A command that a mission would refuse or ignore has no effect. */
    private void carryOut(Command command) {
        boolean changes = switch (command) {
            case CANCEL -> !canceled && !tree.isDecided();
            case FORCE_CANCEL -> true;
            case PAUSE -> !paused || asking;
            case RESUME -> paused;
        };
        if (!changes) {
            return;
        }
        clock.note(new HistoryEntry.Given(clock.now, command.verb(), OPERATOR));
        switch (command) {
            case CANCEL -> cancel();
            case FORCE_CANCEL -> {
                canceled |= !tree.isDecided();
                force();
            }
            case PAUSE, RESUME -> {
                paused = command == Command.PAUSE;
                owesTick = !paused && isRobotWanted();
                asking = false;
            }
        }
    }

    private void cancel() {
        canceled = true;
        if (isStopped()) {
            halt();
        } else {
            interrupt(Interruption.CANCEL);
        }
        // The clean-ups are part of what was asked for, unless one was cut short and the robot has moved since.
        if (!(asking && tree.isCleaningUp())) {
            paused = false;
            asking = false;
        }
    }

    /** A more urgent mission wants the robot. One that an operator has paused keeps it. */
    private void offerRobot() {
        if (paused && !asking) {
            if (turn == Turn.YIELDING) {
                proceed();
            }
            return;
        }
        boolean yields = !tree.isDecided();
        if (yields) {
            turn = Turn.YIELDING;
            if (interruptions(now -> now.mode() == Interruptions.Mode.ACTIVE && (paused || now.wanted() == null))) {
                interrupt(paused ? Interruption.PREEMPT_AT_ONCE : Interruption.PREEMPT);
            }
            if (!tree.isDecided()
                    && (paused || tree.hasGivenWay())
                    && !tree.restarts()
                    && plan.onPreempt() == OnPreempt.CANCEL) {
                clock.note(new HistoryEntry.Given(clock.now, Command.CANCEL.verb(), "onPreempt"));
                canceled = true;
                halt();
            }
        }
        if (!tree.isOver() && (paused || (!tree.isDecided() && tree.hasGivenWay()))) {
            turn = Turn.PREEMPTED;
            robotBackAt = clock.after(preemptions.remove().ms());
        }
    }

    private void regainRobot() {
        Interruptions interruptions = tree.interruptionState();
        int failed = interruptions == null ? 0 : interruptions.failedCleanups();
        boolean displaced = tree.ticks() > 0
                && plan.onPreempt() != OnPreempt.RESUME
                && (tree.isCleaningUp()
                        || (!tree.restarts() && !tree.isDecided() && plan.onPreempt() == OnPreempt.ASK));
        // A failed clean-up holds the robot, which also takes an operator to lift.
        if (displaced || failed > failedCleanups) {
            asking |= !paused;
            paused = true;
        }
        failedCleanups = failed;
        proceed();
    }

    private void proceed() {
        turn = Turn.HAS_ROBOT;
        if (tree.interruptionState() != null) {
            interrupt(Interruption.PROCEED);
        }
    }

    private boolean interruptions(Predicate<Interruptions> test) {
        Interruptions interruptions = tree.interruptionState();
        return interruptions != null && test.test(interruptions);
    }

    private void force() {
        failedBeforeForce = failedCleanup();
        forced = true;
        interrupt(Interruption.FORCE);
    }

    private void halt() {
        clock.note(new HistoryEntry.Stop(clock.now, clock.treeTime()));
        tree.haltAll();
        clock.flush();
    }

    private void interrupt(Interruption kind) {
        clock.note(new HistoryEntry.Interrupt(clock.now, clock.treeTime(), kind));
        tree.interrupt(kind);
        clock.flush();
    }

    private void showState() {
        if (clock.hasListener() && (state() != shown.state() || waitingFor() != shown.waitingFor())) {
            shown = new HistoryEntry.State(clock.now, state(), waitingFor());
            clock.note(shown);
        }
    }

    private MissionState state() {
        if (!tree.isOver()) {
            return canceled ? MissionState.CANCELING : isStopped() ? MissionState.PAUSED : MissionState.RUNNING;
        }
        if (canceled) {
            return MissionState.CANCELED;
        }
        return timeout == null && tree.failure() == null ? MissionState.SUCCEEDED : MissionState.FAILED;
    }

    private @Nullable Wait waitingFor() {
        if (tree.isOver()) {
            return null;
        }
        if (turn == Turn.PREEMPTED) {
            return Wait.PREEMPTION;
        }
        if (robot.hasOpenQuestion() || (paused && (canceled || asking))) {
            return Wait.OPERATOR;
        }
        if (paused) {
            return null;
        }
        if (tree.hasCleanups() && (tree.isDecided() || turn == Turn.YIELDING)) {
            return Wait.CLEANUP;
        }
        return interruptions(now -> now.wanted() != null) ? Wait.UNINTERRUPTIBLE : null;
    }

    private static <T> Queue<T> inOrder(List<T> events, ToLongFunction<T> time) {
        return events.stream().sorted(Comparator.comparingLong(time)).collect(Collectors.toCollection(ArrayDeque::new));
    }
}
