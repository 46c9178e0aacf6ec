package dev.sortie.engine;

import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An input port of one node: a literal, an entry, or nothing. */
public final class Input {
    private final String port;
    private final @Nullable Object literal;
    private final @Nullable Reference entry;
    private final Map<String, Object> constants;
    private final double literalNumber;
    private final PortType type;
    private final PortModel.Direction direction;

    Input(PortModel model, @Nullable Object literal, @Nullable Reference entry, Map<String, Object> constants) {
        port = model.name();
        type = model.type();
        direction = model.direction();
        this.literal = literal;
        this.entry = entry;
        this.constants = constants;
        literalNumber = model.type() == PortType.STATUS && literal instanceof String name
                ? Status.named(name)
                : Values.number(literal);
    }

    public String port() {
        return port;
    }

    PortModel.Direction direction() {
        return direction;
    }

    /** The literal, or null if the port names an entry or was left out. */
    public @Nullable Object literal() {
        return literal;
    }

    public @Nullable Reference entry() {
        return entry;
    }

    /** The value as the port's type, or null if there is none. */
    public @Nullable Object valueOrNull(TreeState state) {
        if (entry == null) {
            return literal;
        }
        Object value = type == PortType.ANY || !(entry.object(state.board) instanceof Spelled spelled)
                ? entry.get(state.board)
                : spelled;
        try {
            return value == null || type == PortType.ANY ? value : type.convert(value, constants);
        } catch (ScriptException e) {
            throw new ScriptException("the port '" + port() + "' reads '" + entry.name() + "', and " + e.getMessage());
        }
    }

    /** Whether {@link #valueOrNull} is this value, however a number in it is boxed. */
    boolean gives(TreeState state, @Nullable Object other) {
        try {
            Object value = valueOrNull(state);
            return (value == null || other == null)
                    ? (value == null && other == null)
                    : Values.forJson(Values.of(value)).equals(Values.forJson(Values.of(other)));
        } catch (ScriptException unfitForThePort) {
            return false;
        }
    }

    public Object value(TreeState state) {
        Object value = valueOrNull(state);
        if (value == null) {
            throw new ScriptException(
                    "the port '" + port() + "' has no value" + (entry == null ? "" : ": " + entry.whyUnset()));
        }
        return value;
    }

    /** The value of a numeric port. */
    public double number(TreeState state) {
        double number = entry == null ? literalNumber : state.board.number(entry.slot());
        if (Double.isNaN(number) && entry != null && type != PortType.BOOLEAN) {
            number = Values.number(entry.object(state.board));
        }
        return Double.isNaN(number) ? Values.number(value(state)) : number;
    }

    /** The value of an integer port. */
    public long whole(TreeState state) {
        if (entry == null && literal != null) {
            return (long) literalNumber;
        }
        double number = number(state);
        return (long)
                ((number >= 0 || type == PortType.INTEGER) && Values.isWhole(number)
                        ? number
                        : Values.number(value(state)));
    }

    public boolean flag(TreeState state) {
        return number(state) != 0;
    }

    public String text(TreeState state) {
        return Values.text(
                entry != null && entry.object(state.board) instanceof Spelled spelled ? spelled : value(state));
    }

    /** The value of a status port. */
    public int status(TreeState state) {
        return entry == null ? (int) literalNumber : Status.named(text(state));
    }
}
