package dev.sortie.engine;

import static java.util.Objects.requireNonNull;

import dev.sortie.memory.HeapSize;
import dev.sortie.script.Expression;
import dev.sortie.script.Names;
import dev.sortie.script.Script;
import java.util.Map;
import org.apache.commons.lang3.mutable.MutableLong;
import org.jspecify.annotations.Nullable;

/** A port that takes a script. One that names an entry is compiled when the entry's text changes. */
public final class Code {
    private final @Nullable Expression fixed;
    private final @Nullable Input source;
    private final Scope scope;

    record Compiled(String source, Expression expression, long bytes) {}

    Code(@Nullable Expression fixed, @Nullable Input source, Scope scope) {
        this.fixed = fixed;
        this.source = source;
        this.scope = scope;
    }

    public void run(TreeState state) {
        (fixed != null ? fixed : current(state)).run(state.board);
    }

    public boolean test(TreeState state) {
        return (fixed != null ? fixed : current(state)).test(state.board);
    }

    private Expression current(TreeState state) {
        String text = requireNonNull(source).text(state);
        Compiled compiled = state.compiledCode().get(this);
        state.spend(text.length());
        if (compiled == null || !compiled.source().equals(text)) {
            state.spend(text.length() * TreeState.WORK_TO_COMPILE_A_CHARACTER);
            Map<String, Object> constants = state.program().constants();
            MutableLong bytes = new MutableLong(HeapSize.MAP + HeapSize.text(text.length()));
            Names names = new ScopeNames(
                    scope, constants, state.entries::slot, state.program().layout()::isDeclared, bytes::add);
            Expression expression = Script.parse(text, constants).compile(names);
            state.board.addBytes(bytes.longValue() - (compiled == null ? 0 : compiled.bytes()));
            compiled = new Compiled(text, expression, bytes.longValue());
            state.compiledCode().put(this, compiled);
        }
        return compiled.expression();
    }
}
