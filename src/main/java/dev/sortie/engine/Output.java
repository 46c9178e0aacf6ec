package dev.sortie.engine;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An output port of one node. If the file connects it to no entry, what is set is dropped. */
public final class Output {
    static final int UNCONNECTED = -1;

    private final String port;
    private final PortType type;
    private final int slot;
    private final Map<String, Object> constants;

    Output(PortModel model, int slot, Map<String, Object> constants) {
        this.port = model.name();
        this.type = model.type();
        this.slot = slot;
        this.constants = constants;
    }

    public String port() {
        return port;
    }

    /** Writes a JSON value, as the port's type. */
    public void set(TreeState state, Object value) {
        write(state, value, false);
    }

    /** Writes a count or an index to a numeric port, without allocating. */
    public void setWhole(TreeState state, long number) {
        if (slot != UNCONNECTED) {
            state.board.setNumber(slot, (double) number);
        }
    }

    /** Writes a value that {@link Values#of} made. */
    void setChecked(TreeState state, Object value) {
        write(state, value, true);
    }

    /** Whether {@link #setChecked} would find nothing wrong with the type of this value, if there is one. */
    boolean accepts(@Nullable Object value) {
        try {
            if (value != null && slot != UNCONNECTED) {
                converted(value);
            }
            return true;
        } catch (ScriptException unfit) {
            return false;
        }
    }

    private Object converted(Object value) {
        return type == PortType.ANY ? value : type.convert(value, constants);
    }

    private void write(TreeState state, Object value, boolean isChecked) {
        if (slot == UNCONNECTED) {
            return;
        }
        try {
            Object checked = isChecked ? value : Values.of(value);
            state.board.set(slot, converted(checked));
        } catch (ScriptException e) {
            throw new ScriptException("the port '" + port + "': " + e.getMessage());
        }
    }
}
