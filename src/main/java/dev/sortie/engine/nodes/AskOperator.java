package dev.sortie.engine.nodes;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import java.util.Map;

/** Puts a question to an operator. Succeeds with the answer, and fails if none comes in time. */
public final class AskOperator extends RemoteAction {
    public static final String QUESTION = "question";
    public static final String OPTIONS = "options";
    public static final String ANSWER = "answer";

    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.action(
                    "AskOperator",
                    "Asks an operator, and waits for the answer.",
                    PortModel.required(QUESTION, PortType.TEXT, "The question."),
                    PortModel.optional(
                            OPTIONS,
                            PortType.TEXTS,
                            null,
                            "The answers to choose from: a;b;c. Without them any text is an answer."),
                    PortModel.optional("timeout_ms", PortType.UNSIGNED, "0", "How long to wait; 0 is for ever."),
                    PortModel.output(ANSWER, PortType.TEXT, "The answer.")),
            AskOperator::new));

    private final Input timeout;
    private final int deadline;

    private AskOperator(NodeContext context) {
        super(context);
        timeout = context.input("timeout_ms");
        deadline = context.runWord("deadline");
    }

    /** The answers that a question with these inputs takes. None means any text. */
    public static List<String> options(Map<String, Object> inputs) {
        return inputs.get(OPTIONS) instanceof List<?> options
                ? options.stream().map(String::valueOf).toList()
                : List.of();
    }

    @Override
    public ActionTarget target() {
        return ActionTarget.OPERATOR;
    }

    @Override
    protected int onStart(TreeState state) {
        long limit = (long) Values.number(requireNonNullElse(timeout.valueOrNull(state), 0.0));
        state.set(deadline, limit == 0 ? TreeState.NEVER : state.after(limit));
        return inTime(state, super.onStart(state));
    }

    @Override
    protected int onRunning(TreeState state) {
        return inTime(state, super.onRunning(state));
    }

    private int inTime(TreeState state, int result) {
        if (result == Status.RUNNING && state.hasReached(state.get(deadline))) {
            onHalted(state);
            return fail(state, "no operator answered in time");
        }
        return result;
    }
}
