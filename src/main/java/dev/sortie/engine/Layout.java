package dev.sortie.engine;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.TreeLimits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where everything is in a mission's arrays. Filled while a tree is compiled, and only read afterwards. */
final class Layout {
    private static final int BYTES_OF_AN_ENTRY = 96;

    enum Kind {
        NUMBER,
        STATUS,
        CELL
    }

    /** A node's word or cell. A checkpoint stores it under its name, not under its index. */
    record Field(String name, Kind kind, int index) {}

    /** A word that means nothing while its node is not in a run. */
    record RunWord(int node, int word) {}

    /** A word that holds the version that an entry had. */
    record VersionWord(int word, Reference entry) {}

    final List<EntryName> entries = new ArrayList<>();
    final Map<Integer, Object> initialValues = new HashMap<>();
    final BitSet declared = new BitSet();

    /** The slots whose versions some node compares. Writing an equal value to one of them is still a change. */
    final BitSet watched = new BitSet();

    /** The nodes that {@linkplain NodeContext#watch watch} an entry. */
    final BitSet watchers = new BitSet();

    final List<RunWord> runWords = new ArrayList<>(0);
    final List<VersionWord> versionWords = new ArrayList<>(0);

    int words;
    int cells;

    /**
     * The number of cached results of pure conditions, which occupy the last words. They do not count as state, because
     * dropping them changes no result.
     */
    int keptAnswers;

    private final Map<EntryName, Integer> slots = new HashMap<>();

    private int nameCharacters;
    private long bytes;

    /** Counts a part of the program that is being built. */
    void count(long more) {
        Work.count(more);
        bytes += more;
    }

    /** At least what the compiled nodes and this layout take, without the definitions. */
    long bytes() {
        return bytes;
    }

    int allocate(EntryName name) {
        return slots.computeIfAbsent(name, unused -> {
            nameCharacters += name.key().length();
            if (entries.size() == TreeLimits.MAX_ENTRIES || nameCharacters > TreeLimits.MAX_WEIGHT) {
                throw new ScriptException("the tree names more than the limit of " + TreeLimits.MAX_ENTRIES
                        + " entries, or of " + TreeLimits.MAX_WEIGHT + " characters in their names");
            }
            count(BYTES_OF_AN_ENTRY + HeapSize.text(name.key()));
            entries.add(name);
            return entries.size() - 1;
        });
    }

    @Nullable
    Integer find(EntryName name) {
        return slots.get(name);
    }

    boolean isDeclared(int slot) {
        return declared.get(slot);
    }
}
