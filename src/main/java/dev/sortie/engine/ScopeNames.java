package dev.sortie.engine;

import dev.sortie.script.Names;
import dev.sortie.script.Reference;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Gives the names in one scope their slots. */
record ScopeNames(Scope scope, Map<String, Object> constants, ToIntFunction<EntryName> slots, IntPredicate declared)
        implements Names {

    @Override
    public @Nullable Object constant(String name) {
        return constants.get(name);
    }

    @Override
    public Reference read(String name) {
        EntryName entry = scope.resolve(name);
        String shown = entry.scope() == EntryName.TELEMETRY ? Reference.TELEMETRY + entry.key() : name;
        int slot = slots.applyAsInt(entry);
        List<String> path = entry.path();
        return path.size() == 1
                ? Reference.toEntry(shown, slot)
                : Reference.toField(shown, slot, slots.applyAsInt(entry.holder()), path.subList(1, path.size()));
    }

    @Override
    public int write(String name) {
        return slots.applyAsInt(scope.writable(name));
    }

    @Override
    public boolean isDeclared(int slot) {
        return declared.test(slot);
    }
}
