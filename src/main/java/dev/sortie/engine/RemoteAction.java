package dev.sortie.engine;

import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An action that is carried out elsewhere, by its {@link ActionTarget}. Its outputs are written when it is next ticked. */
public class RemoteAction extends Action {
    /** Why a run fails that an interruption has stopped, if it may not be started again. */
    public static final String CUT_SHORT = "it was cut short, and is not repeatable";

    private static final Object[] NO_VALUES = {};

    private final String type;
    private final boolean standIn;
    private final boolean repeatable;
    private final Input[] inputs;
    private final Output[] outputs;
    final int run;
    private final int outcome;
    private final int[] pendingOutputs;

    public RemoteAction(NodeContext context) {
        super(context);
        NodeDefinition definition = context.definition();
        type = definition.model().id();
        standIn = definition.model().has(NodeModel.Trait.STAND_IN);
        repeatable = !definition.model().has(NodeModel.Trait.UNREPEATABLE);
        inputs = definition.ports().values().stream()
                .filter(port -> port.model().direction().reads())
                .map(port -> context.input(port.name()))
                .toArray(Input[]::new);
        outputs = definition.ports().values().stream()
                .filter(port -> port.model().direction().writes() && context.isWritable(port))
                .map(port -> context.output(port.name()))
                .toArray(Output[]::new);
        run = context.word("run");
        outcome = context.statusWord("outcome");
        pendingOutputs = Stream.of(outputs)
                .mapToInt(output -> context.cell("output " + output.port()))
                .toArray();
    }

    public ActionTarget target() {
        return ActionTarget.ROBOT;
    }

    public boolean isRepeatable() {
        return repeatable;
    }

    public final String type() {
        return type;
    }

    /** Names the inputs of a start. */
    public final Map<String, Object> inputs(@Nullable Object[] values) {
        Map<String, Object> named = new LinkedHashMap<>();
        for (int i = 0; i < inputs.length; i++) {
            Object value = values[i];
            if (value != null) {
                named.put(inputs[i].port(), Values.forJson(value));
            }
        }
        return named;
    }

    /** The input ports that would now give a start other values than {@code sent}, which {@link #inputs} made. */
    public List<String> staleInputs(TreeState state, Map<String, Object> sent) {
        return Stream.of(inputs)
                .filter(input -> input.entry() != null && !input.gives(state, sent.get(input.port())))
                .map(Input::port)
                .toList();
    }

    /** The reverse of {@link #inputs}, for a node that works on its inputs before they are sent. */
    protected final void replaceInputs(@Nullable Object[] values, Map<String, Object> named) {
        for (int i = 0; i < inputs.length; i++) {
            values[i] = named.get(inputs[i].port());
        }
    }

    /** The run that this node has started and whose result it has not yet given its parent, or zero. */
    public final long currentRun(TreeState state) {
        return state.get(run);
    }

    /** The run that this node waits for, or zero. */
    public final long awaitedRun(TreeState state) {
        return state.get(outcome) == IDLE ? state.get(run) : 0;
    }

    /** Reports the end of the awaited run. {@code results} holds values made by {@link Values#of}. */
    public final void finish(TreeState state, boolean success, Map<String, @Nullable Object> results, String message) {
        finish(state, success, outputs(results), message);
    }

    /** Picks out the results that the node has a use for, so that many runs can be finished with them. */
    public final @Nullable Object[] outputs(Map<String, @Nullable Object> results) {
        @Nullable Object[] values = new Object[outputs.length];
        for (int i = 0; i < outputs.length; i++) {
            Object value = results.get(outputs[i].port());
            values[i] = value == null ? null : Values.of(value);
        }
        return values;
    }

    /** Reports the end of the awaited run, if there is one, with values from {@link #outputs}. */
    public final void finish(TreeState state, boolean success, @Nullable Object[] values, String message) {
        if (awaitedRun(state) == 0) {
            // A late report is dropped. If it were kept, it would end the node's next run at once.
            return;
        }
        state.set(outcome, Status.of(success));
        for (int i = 0; i < values.length; i++) {
            state.cells[pendingOutputs[i]] = values[i];
        }
        state.setMessage(id, message);
        state.wake();
    }

    /**
     * The same as {@link Action#tick}. This copy gives remote actions a call site of their own, where the JIT compiler
     * can inline both phases.
     */
    @Override
    protected final int tick(TreeState state) {
        int status = status(state);
        return status == RUNNING ? onRunning(state) : Status.isCompleted(status) ? status : onStart(state);
    }

    @Override
    protected int onStart(TreeState state) {
        @Nullable Object[] values = inputs.length == 0 ? NO_VALUES : new Object[inputs.length];
        String refusal = readInputs(state, values);
        if (refusal != null && !standIn) {
            state.commands.notSent(this, refusal);
            return fail(state, refusal);
        }
        if (state.interruptions != null && !state.interruptions.admits(state, this, values)) {
            return RUNNING;
        }
        send(state, values);
        return result(state);
    }

    @Override
    protected int onRunning(TreeState state) {
        return isUnsent(state) ? onStart(state) : result(state);
    }

    final void send(TreeState state, @Nullable Object[] values) {
        state.runs++;
        if (standIn) {
            state.set(outcome, SUCCESS);
            state.commands.standIn(this, values);
            return;
        }
        if (state.interruptions != null) {
            state.interruptions.sent(state, this);
        }
        state.set(run, state.runs);
        // Running from here on, so that an error later in this visit still halts it.
        state.statuses[id] = RUNNING;
        state.commands.start(this, state.runs, values);
    }

    /** Whether it runs, and has yet to be sent because a clean-up or an interruption goes first. */
    final boolean isWaitingToStart(TreeState state) {
        return status(state) == RUNNING && isUnsent(state);
    }

    /** Has the node start its action afresh when it is next ticked, unless that has succeeded with outputs that fit. */
    void startAfresh(TreeState state) {
        if (!hasSucceeded(state)
                || !IntStream.range(0, outputs.length)
                        .allMatch(i -> outputs[i].accepts(state.cell(pendingOutputs[i])))) {
            forget(state);
        }
    }

    /** Whether it has a result of success that it has not yet given its parent. */
    final boolean hasSucceeded(TreeState state) {
        return state.get(outcome) == SUCCESS;
    }

    /** See {@link Commands#expire}. */
    protected final void expire(TreeState state) {
        state.commands.expire(state, this);
    }

    private boolean isUnsent(TreeState state) {
        return state.get(run) == 0 && state.get(outcome) == IDLE;
    }

    @Override
    protected void onHalted(TreeState state) {
        long halted = state.get(run);
        if (state.interruptions != null && awaitedRun(state) != 0) {
            state.interruptions.halting(state, this);
        }
        forget(state);
        if (halted != 0) {
            state.commands.halt(this, halted);
        }
    }

    /** Fills in the inputs. Returns why the action must not be sent, or null. */
    protected @Nullable String readInputs(TreeState state, @Nullable Object[] values) {
        String refusal = null;
        for (int i = 0; i < inputs.length; i++) {
            Input input = inputs[i];
            try {
                // The entry of an in-out port may be unset, because the action may be the one that creates it.
                values[i] =
                        input.direction() == PortModel.Direction.INOUT ? input.valueOrNull(state) : input.value(state);
            } catch (ScriptException e) {
                boolean mayBeOutput = input.direction() == PortModel.Direction.UNDECLARED;
                refusal = requireNonNullElse(
                        refusal,
                        "not sent: " + e.getMessage()
                                + (mayBeOutput ? " (if the port is an output, declare it as one)" : ""));
            }
        }
        return refusal;
    }

    int result(TreeState state) {
        int result = (int) state.get(outcome);
        return result == IDLE ? RUNNING : end(state, result);
    }

    private int end(TreeState state, int result) {
        try {
            for (int i = 0; i < outputs.length; i++) {
                Object value = state.cell(pendingOutputs[i]);
                if (value != null) {
                    outputs[i].setChecked(state, value);
                }
            }
        } catch (ScriptException e) {
            return fail(state, e.getMessage() + " (reported as an output)");
        } finally {
            forget(state);
        }
        return result == SUCCESS ? SUCCESS : fail(state, state.message(id));
    }

    final void forget(TreeState state) {
        state.set(run, 0);
        state.set(outcome, IDLE);
        for (int cell : pendingOutputs) {
            state.setCell(cell, null);
        }
    }
}
