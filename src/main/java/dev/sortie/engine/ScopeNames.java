package dev.sortie.engine;

import dev.sortie.script.Names;
import dev.sortie.script.Reference;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Gives the names in one scope their slots, and tells {@code memory} of the bytes that its scripts take. */
record ScopeNames(
        Scope scope,
        Map<String, Object> constants,
        ToIntFunction<EntryName> slots,
        IntPredicate declared,
        LongConsumer memory)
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
        Reference reference = path.size() == 1
                ? Reference.toEntry(shown, slot)
                : Reference.toField(shown, slot, slots.applyAsInt(entry.holder()), path.subList(1, path.size()));
        count(reference.bytes());
        return reference;
    }

    @Override
    public int write(String name) {
        return slots.applyAsInt(scope.writable(name));
    }

    @Override
    public boolean isDeclared(int slot) {
        return declared.test(slot);
    }

    @Override
    public void count(long bytes) {
        memory.accept(bytes);
    }

    /** {@code slots} and {@code memory} would keep all that was only needed to compile. */
    @Override
    public Names forTicks() {
        return new ScopeNames(scope, constants, ScopeNames::noSlot, declared, bytes -> {});
    }

    private static int noSlot(EntryName name) {
        throw new IllegalStateException("The script is already compiled");
    }
}
