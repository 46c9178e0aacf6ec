package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Input;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Reference;
import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ticks the child of the first case that equals the variable, as text or as a number, and else the last child. An unset
 * variable matches no case. A running child whose case no longer applies is halted first.
 */
final class Switch extends Node {
    static final List<NodeType> TYPES =
            IntStream.rangeClosed(2, 6).mapToObj(Switch::type).toList();

    private final Input variable;
    private final Input[] cases;
    private final @Nullable Case[] literalCases;
    private final Map<String, Object> constants;

    /** One more than the index of the running child. */
    private final int running;

    /** A case's value in each form that it can match. */
    private record Case(
            String text, double number, @Nullable Boolean flag) {}

    private Switch(NodeContext context) {
        super(context);
        constants = context.constants();
        variable = context.input("variable");
        cases = new Input[children.length - 1];
        literalCases = new Case[cases.length];
        for (int i = 0; i < cases.length; i++) {
            cases[i] = context.input("case_" + (i + 1));
            literalCases[i] = toCase(cases[i].literal());
        }
        running = context.word("running");
    }

    private static NodeType type(int count) {
        PortModel[] ports = new PortModel[count + 1];
        Arrays.setAll(
                ports,
                i -> i == 0
                        ? PortModel.required("variable", PortType.ANY, "The value to compare.")
                        : PortModel.optional("case_" + i, PortType.ANY, null, "The value for child " + i + "."));
        String description = "Runs the child of the first of " + count + " cases that matches, else its last child.";
        return NodeType.of(
                Models.control("Switch" + count, description, ports).withChildren(count + 1, count + 1), Switch::new);
    }

    @Override
    protected int tick(TreeState state) {
        int chosen = choose(state);
        int before = (int) state.get(running) - 1;
        if (before >= 0 && before != chosen) {
            children[before].reset(state);
        }
        int result = children[chosen].execute(state);
        state.set(running, result == RUNNING ? chosen + 1 : 0);
        if (Status.isCompleted(result)) {
            resetChildren(state);
        }
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(running, 0);
        resetChildren(state);
    }

    private int choose(TreeState state) {
        Reference entry = variable.entry();
        Object value = entry == null ? variable.literal() : Spelled.valueOf(entry.object(state.board()));
        for (int i = 0; i < cases.length; i++) {
            Case option = literalCases[i] != null ? literalCases[i] : toCase(cases[i].valueOrNull(state));
            if (option == null) {
                continue;
            }
            if (value instanceof String text
                    ? text.equals(option.text())
                    : value != null && value.equals(option.flag())) {
                return i;
            }
            if (!Double.isNaN(option.number())) {
                double number = value == null && entry != null ? state.board().number(entry.slot()) : number(value);
                if (Values.equal(number, option.number()) && Values.compareDigits(number, value, option.text()) == 0) {
                    return i;
                }
            }
        }
        return cases.length;
    }

    private @Nullable Case toCase(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        String text = Values.text(value);
        return new Case(text, number(value), Values.parseBoolean(text));
    }

    private double number(@Nullable Object value) {
        if (value instanceof String text && constants.containsKey(text)) {
            return Values.number(constants.get(text));
        }
        if (value instanceof String text && text.length() > 1 && Values.parseBoolean(text) != null) {
            return Double.NaN;
        }
        return Values.number(value);
    }
}
