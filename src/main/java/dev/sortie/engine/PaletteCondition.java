package dev.sortie.engine;

import dev.sortie.script.Expression;
import dev.sortie.script.Names;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Port;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A condition that a palette defines as a script over telemetry and the condition's ports. */
final class PaletteCondition extends Condition {
    private final Expression script;

    PaletteCondition(NodeContext context, Script source) {
        super(context, true);
        script = source.compile(new PortNames(context));
    }

    @Override
    protected boolean holds(TreeState state) {
        return script.test(state.board);
    }

    /** In the script a port's name stands for what the node gives that port. */
    private record PortNames(NodeContext context) implements Names {
        @Override
        public void count(long bytes) {
            context.count(bytes);
        }

        @Override
        public @Nullable Object constant(String name) {
            Object literal = context.definition().literal(name);
            return literal != null ? literal : context.constants().get(name);
        }

        @Override
        public Reference read(String name) {
            if (name.startsWith(Reference.TELEMETRY)) {
                return context.entry(name);
            }
            String port = StringUtils.substringBefore(name, '.');
            Port given = context.definition().ports().get(port);
            if (given == null || given.key() == null) {
                throw new ScriptException(
                        given == null
                                ? "the port '" + port + "' needs a value"
                                : "the port '" + port + "' must name an entry, since its field is read");
            }
            return context.entry(given.key() + name.substring(port.length()));
        }

        @Override
        public int write(String name) {
            throw new ScriptException("a condition may not assign");
        }

        @Override
        public boolean isDeclared(int slot) {
            return false;
        }
    }
}
