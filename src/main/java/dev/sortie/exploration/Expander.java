package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.Commands;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Interruption;
import dev.sortie.engine.Interruptions;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.StateCodec;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeDriver;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.ValueNumbers;
import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.engine.nodes.http.RequestParts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Ticks one state in every way that it can be ticked. Belongs to one thread.
 *
 * <p>Telemetry is free before every tick, so it is no part of a state. A tick is first tried with each signal at its first
 * value, and then with other values of only those signals that it came to read.
 */
final class Expander implements Commands {
    /** Is shown each tick, and returns false to see no more. The expander's fields describe the tick meanwhile. */
    interface Visitor {
        boolean visit(Expander tick);
    }

    final TreeState state;
    final StateCodec codec;

    /** The rule that the tick breaks, or null. */
    @Nullable
    String brokenRule;

    boolean cancels;

    // Unless the tick has broken a rule or ended the mission, the state after it. Its key is in the codec.
    int keyLength;
    boolean keepsKey;
    final long[] zone = new long[Zones.storedSize(StateCodec.MAX_TIMERS)];

    /** The actions that were ever started. */
    final BitSet started = new BitSet();

    /** By node id, why an action was not sent. Of several reasons the first in the alphabet, whichever thread finds it. */
    final Map<Integer, String> notSent = new HashMap<>();

    private final Environment environment;
    private final TreeDriver driver = new TreeDriver(new Ticker());
    private final RuleChecker checker;
    private final Signals signals;
    private final TimerCases timerCases;
    private final RemoteAction[] actions;
    private final long[] sourceKey;
    private final long[] sourceZone = new long[zone.length];
    private int sourceLength;
    private Visitor visitor = tick -> false;

    /** The actions that run, and for each: 0 if it goes on, or one more than the index of its outcome. */
    private final RemoteAction[] running;

    private final int[] endings;

    /** For each, 1 if it is a call whose timeout has run out, so that it cannot go on. Otherwise 0. */
    private final int[] firstEndings;

    private final ActionOutcomes.Outcome[][] outcomes;
    private int runningCount;
    private boolean confirmsStops;
    private boolean waits;

    /** Whether the tick has started, halted or ended an action. */
    private boolean acted;

    /** Null unless a path is being retraced. */
    private @Nullable List<RemoteAction> starts;

    private final List<PathStep.SlowStop> slowStops = new ArrayList<>();

    /** Throws {@link StateCodec.Opaque}, and {@link ScriptException} for first entries that the tree cannot take. */
    Expander(Environment environment, ValueNumbers values) {
        this.environment = environment;
        state = new TreeState(environment.program, this, false);
        state.write(BlackboardPatch.entries(state, environment.exploration.blackboard(), BlackboardPatch.Kind.FIRST));
        checker = new RuleChecker(environment);
        signals = new Signals(environment, state);
        codec = new StateCodec(state, values, checker.notes);
        timerCases = new TimerCases(codec, environment.exploration.tickPeriodMs(), this::chooseEvents);
        actions = environment.actions.toArray(RemoteAction[]::new);
        running = new RemoteAction[actions.length];
        endings = new int[actions.length];
        firstEndings = new int[actions.length];
        outcomes = new ActionOutcomes.Outcome[actions.length][];
        sourceKey = new long[codec.packed().length];
    }

    /** Returns false if the visitor has stopped it. */
    @CanIgnoreReturnValue
    boolean expand(StateTable.Snapshot table, int id, Visitor ticks) {
        visitor = ticks;
        load(table, id);
        runningCount = 0;
        for (RemoteAction action : actions) {
            if (action.awaitedRun(state) != 0) {
                outcomes[runningCount] = environment.outcomes.of(action, state);
                running[runningCount++] = action;
            }
        }
        return timerCases.forEach(sourceZone);
    }

    void load(StateTable.Snapshot table, int id) {
        sourceLength = table.read(id, sourceKey, sourceZone);
        codec.unpack(sourceKey, sourceLength);
    }

    /** From now on {@link #step} may be called. */
    void recordSteps() {
        starts = new ArrayList<>();
    }

    String complaint() {
        Failure error = state.error();
        return error != null ? error.message() : checker.complaint();
    }

    /** The tick that is being visited. */
    PathStep step() {
        Map<Integer, ActionOutcomes.Outcome> results = new HashMap<>();
        for (int i = 0; i < runningCount; i++) {
            if (endings[i] > 0) {
                results.put(running[i].id(), outcomes[i][endings[i] - 1]);
            }
        }
        int timers = codec.timers();
        boolean goesOn = brokenRule == null && !state.isOver();
        return new PathStep(
                results,
                signals.read(codec, state.error() != null),
                confirmsStops,
                cancels,
                Arrays.stream(timerCases.ranks, 0, timers).boxed().toList(),
                IntStream.range(0, timers)
                        .filter(timer -> timerCases.ranks[timer] != TimerCases.PENDING && codec.isAlarm(timer))
                        .boxed()
                        .sorted(Comparator.comparingInt(timer -> timerCases.ranks[timer]))
                        .map(timer -> new PathStep.ExpiredAlarm(timer, codec.nodeOf(timer)))
                        .toList(),
                List.copyOf(requireNonNull(starts)),
                List.copyOf(slowStops),
                IntStream.range(0, goesOn ? codec.packedTimers() : 0)
                        .mapToObj(codec::timerOrigin)
                        .toList(),
                goesOn && waits);
    }

    @Override
    public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
        acted = true;
        started.set(action.id());
        checker.started(action.id());
        if (action instanceof HttpRequest call) {
            call.setTimer(state, RequestParts.of(call.inputs(inputs)).timeoutMs());
        }
        if (starts != null) {
            starts.add(action);
        }
    }

    @Override
    public void halt(RemoteAction action, long run) {
        ended(action, false);
    }

    @Override
    public void notSent(RemoteAction action, String reason) {
        notSent.merge(action.id(), reason, ObjectUtils::min);
    }

    private void ended(RemoteAction action, boolean success) {
        acted = true;
        checker.ended(action.id(), success);
        if (action instanceof HttpRequest call) {
            call.setTimer(state, 0);
        }
    }

    /** A mission has to ask whether the others have come, and until it hears, the action may still end either way. */
    @Override
    public void expire(TreeState tree, RemoteAction action) {}

    @Override
    public boolean confirmsStop(RemoteAction action) {
        boolean slow = !awaitsStops() && signals.stopsSlowly();
        if (slow && starts != null) {
            slowStops.add(new PathStep.SlowStop(action.id(), starts.lastIndexOf(action)));
        }
        return slow;
    }

    private boolean awaitsStops() {
        Interruptions interruptions = state.interruptionState();
        return interruptions != null && interruptions.awaitsStops();
    }

    private boolean chooseEvents() {
        if (codec.timers() > 0) {
            codec.reset();
        }
        for (int i = 0; i < runningCount; i++) {
            firstEndings[i] = running[i] instanceof HttpRequest && timerCases.hasExpiredIn(running[i].id()) ? 1 : 0;
        }
        int confirmations = awaitsStops() ? 2 : 1;
        int cancellations = environment.exploration.cancel() && !codec.isCanceled() ? 2 : 1;
        for (int events = 0; events < confirmations * cancellations; events++) {
            confirmsStops = events % confirmations == 1;
            cancels = events >= confirmations;
            System.arraycopy(firstEndings, 0, endings, 0, runningCount);
            do {
                if (!chooseSignals()) {
                    return false;
                }
            } while (nextEndings());
        }
        return true;
    }

    private boolean nextEndings() {
        for (int i = 0; i < runningCount; i++) {
            if (endings[i]++ < outcomes[i].length) {
                return true;
            }
            endings[i] = firstEndings[i];
        }
        return false;
    }

    private boolean chooseSignals() {
        signals.first();
        do {
            tick();
            if (!visitor.visit(this)) {
                return false;
            }
        } while (signals.next(codec));
        return true;
    }

    /** The order is that of a simulation. */
    private void tick() {
        codec.reset();
        if (starts != null) {
            starts.clear();
            slowStops.clear();
        }
        acted = cancels || confirmsStops;
        timerCases.expireInState();
        for (int i = 0; i < runningCount; i++) {
            if (endings[i] > 0) {
                ActionOutcomes.Outcome outcome = outcomes[i][endings[i] - 1];
                running[i].finish(state, outcome.success(), outcome.values(), "");
                ended(running[i], outcome.success());
            }
        }
        signals.apply(codec);
        if (confirmsStops) {
            state.interrupt(Interruption.STOPS_CONFIRMED);
        }
        if (cancels) {
            state.interrupt(Interruption.CANCEL);
        }
        boolean ticks = !state.isOver();
        if (ticks) {
            driver.tick(state, StateCodec.NOW);
        }
        brokenRule = state.error() != null
                ? Exploration.ERROR
                : checker.brokenRule(state, ticks, codec.isCanceled(), signals.values);
        if (brokenRule == null && !state.isOver()) {
            pack();
        }
    }

    private void pack() {
        keyLength = codec.pack();
        keepsKey = Arrays.equals(codec.packed(), 0, keyLength, sourceKey, 0, sourceLength);
        waits = keepsKey && !acted && timerCases.allowsWaiting();
        if (codec.packedTimers() > 0) {
            timerCases.zoneAfter(waits, zone);
        }
    }
}
