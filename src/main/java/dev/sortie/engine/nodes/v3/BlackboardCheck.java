package dev.sortie.engine.nodes.v3;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Compares two values on every tick, and ticks the child while they are equal. An unset entry is a mismatch. */
public final class BlackboardCheck extends Decorator {
    public static final List<NodeType> TYPES = List.of(
            type("Int", PortType.INTEGER),
            type("Double", PortType.NUMBER),
            type("String", PortType.TEXT),
            type("Bool", PortType.BOOLEAN));

    private final Input first;
    private final Input second;
    private final Input onMismatch;

    private BlackboardCheck(NodeContext context) {
        super(context);
        first = context.input("value_A");
        second = context.input("value_B");
        onMismatch = context.input("return_on_mismatch");
    }

    private static NodeType type(String suffix, PortType type) {
        return NodeType.of(
                Models.decorator(
                        "BlackboardCheck" + suffix,
                        "Version 3's check: runs its child while two values are equal.",
                        PortModel.required("value_A", type, "A value."),
                        PortModel.required("value_B", type, "The value to compare it with."),
                        PortModel.optional(
                                "return_on_mismatch", PortType.STATUS, "FAILURE", "The result if they differ.")),
                BlackboardCheck::new);
    }

    @Override
    protected int tick(TreeState state) {
        Object a = first.valueOrNull(state);
        Object b = second.valueOrNull(state);
        boolean close =
                a instanceof Number x && b instanceof Number y && Values.equal(x.doubleValue(), y.doubleValue());
        if (close || (a != null && a.equals(b))) {
            return tickChild(state);
        }
        child.reset(state);
        return onMismatch.status(state);
    }
}
