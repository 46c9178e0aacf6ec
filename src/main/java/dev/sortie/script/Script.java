package dev.sortie.script;

import dev.sortie.memory.Frozen;
import dev.sortie.memory.HeapSize;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A script that is known to parse, with the names that it reads and writes. It is compiled once for each place that it
 * stands in, since a subtree's names stand for other entries in each of its uses.
 */
public record Script(String source, Set<String> reads, Set<String> writes) {
    public static final int MAX_LENGTH = 65_536;
    public static final int MAX_NESTING = 256;

    /** This record, or a set of one name. */
    private static final int OBJECT_BYTES = 24;

    /** Checks a script. Names in {@code constants} are not entries. */
    public static Script parse(String source, Map<String, Object> constants) {
        if (source.length() > MAX_LENGTH) {
            throw new ScriptException("the script is longer than the limit of " + MAX_LENGTH + " characters");
        }
        Set<String> reads = new LinkedHashSet<>();
        Set<String> writes = new LinkedHashSet<>();
        Names recorder = new Names() {
            @Override
            public @Nullable Object constant(String name) {
                return constants.get(name);
            }

            @Override
            public Reference read(String name) {
                reads.add(name);
                return Reference.toEntry(name, 0);
            }

            @Override
            public int write(String name) {
                writes.add(name);
                return 0;
            }

            @Override
            public boolean isDeclared(int slot) {
                return false;
            }
        };
        new Parser(source, recorder).script();
        return new Script(source, Frozen.set(reads), Frozen.set(writes));
    }

    /** At least what this takes on the heap, without its source. */
    public long bytes() {
        return OBJECT_BYTES + bytes(reads) + bytes(writes);
    }

    private static long bytes(Set<String> names) {
        if (names.size() == 1) {
            return OBJECT_BYTES + HeapSize.text(names.iterator().next());
        }
        return names.isEmpty() ? 0 : HeapSize.of(names);
    }

    public Expression compile(Names names) {
        return new Parser(source, names).script();
    }
}
