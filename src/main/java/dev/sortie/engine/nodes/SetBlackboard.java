package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Input;
import dev.sortie.engine.Key;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Blackboard;
import dev.sortie.script.Reference;
import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a literal or a copy of an entry. Text that spells a number or a boolean becomes one if the entry holds one. */
final class SetBlackboard extends Node {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.action(
                    "SetBlackboard",
                    "Writes an entry.",
                    PortModel.required("value", PortType.ANY, "A literal, or an entry to copy."),
                    PortModel.required("output_key", PortType.TEXT, "The entry's key, without braces.")),
            SetBlackboard::new));

    private final Input value;
    private final Key target;
    private final @Nullable Object literalAsNumber;
    private final @Nullable Object literalAsFlag;

    private SetBlackboard(NodeContext context) {
        super(context);
        value = context.input("value");
        target = context.key("output_key", false);
        literalAsNumber = value.literal() instanceof String text ? typed(text, false) : null;
        literalAsFlag = value.literal() instanceof String text ? typed(text, true) : null;
    }

    private static Object typed(String text, boolean prefersFlag) {
        Boolean flag = Values.parseBoolean(text);
        Object number = prefersFlag && flag != null ? null : Values.parseNumber(text);
        return number != null ? number : flag != null ? flag : text;
    }

    @Override
    protected int tick(TreeState state) {
        Blackboard board = state.board();
        Reference source = value.entry();
        if (source != null && !source.isSet(board)) {
            return fail(state, source.whyUnset());
        }
        int slot = target.slot(state);
        Object object = source == null ? value.literal() : source.object(board);
        if (source != null && object == null) {
            board.copy(source.slot(), slot);
        } else if (object instanceof String text && !Double.isNaN(board.number(slot))) {
            boolean wantsFlag = Spelled.valueOf(board.object(slot)) instanceof Boolean;
            board.set(slot, source != null ? typed(text, wantsFlag) : wantsFlag ? literalAsFlag : literalAsNumber);
        } else {
            board.set(slot, object);
        }
        return SUCCESS;
    }
}
