package dev.sortie.tree;

import dev.sortie.script.Script;
import dev.sortie.script.Values;
import org.jspecify.annotations.Nullable;

/**
 * A port of one node, with what the file gives it: an entry's key, a literal of the port's type, or a script.
 *
 * @param text the attribute as it was written
 */
public record Port(
        PortModel model,
        String text,
        @Nullable String key,
        @Nullable Object literal,
        @Nullable Script script) {

    public String name() {
        return model.name();
    }

    long weight() {
        return (long) TreeLimits.PORT_WEIGHT
                + (script != null ? weight(script) : literal != null ? Values.weight(literal) : text.length());
    }

    static int weight(Script script) {
        return script.source().length()
                + TreeLimits.PORT_WEIGHT
                        * (script.reads().size() + script.writes().size());
    }
}
