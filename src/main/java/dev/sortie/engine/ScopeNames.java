package dev.sortie.engine;

import dev.sortie.script.Names;
import dev.sortie.script.Reference;
import java.util.Arrays;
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
        if (entry.key().indexOf('.') <= 0) {
            return Reference.toEntry(shown, slot);
        }
        List<String> path = Arrays.asList(entry.key().split("\\.", -1));
        int holder = slots.applyAsInt(new EntryName(entry.scope(), path.get(0)));
        return Reference.toField(shown, slot, holder, path.subList(1, path.size()));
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
