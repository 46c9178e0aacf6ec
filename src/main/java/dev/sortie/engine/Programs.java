package dev.sortie.engine;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Work;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import dev.sortie.tree.TreeLimits;
import dev.sortie.tree.analysis.Analysis;
import dev.sortie.tree.analysis.ExpandedTree;
import dev.sortie.tree.analysis.HaltHandlers;
import dev.sortie.tree.analysis.TreeShape;
import dev.sortie.tree.load.LoadResult;
import dev.sortie.tree.load.TreeLoader;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads and compiles trees, and remembers the results, so that a tree's missions share one program. */
public final class Programs {
    // What the analysis takes while it runs. Measured, and rounded up.
    private static final int BYTES_TO_ANALYSE_A_NODE = 120;
    private static final int BYTES_TO_ANALYSE_AN_ENTRY = 300;

    /** One test loads its tree for up to three targets, and the next test mostly for the same. */
    private static final int KEPT_FOR_A_COMMAND = 3;

    private final NodeTypes types;
    private final Map<Recipe, Checked> recent;

    /** All that a program is made from. It is stored with a mission, and gives the same program in a later process. */
    public record Recipe(Sources sources, Target target, Map<String, Object> constants, Dialect dialect) {}

    /**
     * What was found. There is no program and no shape after an error, or if files without a single main tree were validated.
     *
     * @param remedies for each warning that an entry given from outside would settle, the keys that would
     */
    public record Checked(
            Recipe recipe,
            boolean valid,
            @Nullable Program program,
            List<Diagnostic> diagnostics,
            @Nullable TreeShape shape,
            Map<Diagnostic, List<String>> remedies) {
        /** The diagnostics for a run whose blackboard is given these entries from outside. */
        public List<Diagnostic> diagnostics(Set<String> suppliedKeys) {
            if (remedies.isEmpty() || suppliedKeys.isEmpty()) {
                return diagnostics;
            }
            return diagnostics.stream()
                    .filter(found -> remedies.getOrDefault(found, List.of()).stream()
                            .noneMatch(key -> suppliedKeys.contains(key) || suppliedKeys.contains("@" + key)))
                    .toList();
        }

        /**
         * The same for a new mission, which is refused what a simulation runs as BehaviorTree.CPP does, and what a stored
         * mission goes on with.
         */
        public Checked forMission() {
            if (diagnostics.stream().noneMatch(found -> found.code().equals(HaltHandlers.CODE))) {
                return this;
            }
            List<Diagnostic> stricter = diagnostics.stream()
                    .map(found -> found.code().equals(HaltHandlers.CODE) ? found.asError() : found)
                    .sorted(Diagnostic.ORDER)
                    .toList();
            return new Checked(recipe, false, null, stricter, null, remedies);
        }

        public Program require() {
            if (program == null) {
                throw new InvalidTreeException(diagnostics);
            }
            return program;
        }

        /** At least the memory that this holds, with the copy of its recipe that a submission makes for the store. */
        public int bytes() {
            long bytes = (program == null ? 0 : program.heapBytes())
                    + 2 * HeapSize.of(recipe)
                    + HeapSize.of(diagnostics)
                    + HeapSize.of(remedies);
            return (int) Math.min(Integer.MAX_VALUE, bytes);
        }
    }

    public Programs(NodeTypes types) {
        this(
                types,
                Caffeine.newBuilder()
                        .maximumWeight(MemoryBudget.CACHE_BYTES)
                        .weigher((Recipe recipe, Checked checked) -> checked.bytes())
                        .executor(Runnable::run)
                        .<Recipe, Checked>build()
                        .asMap());
    }

    private Programs(NodeTypes types, Map<Recipe, Checked> recent) {
        this.types = types;
        this.recent = recent;
    }

    /** Remembers only the last few results, as a command is done sooner than the service's cache would be set up. */
    public static Programs forCommand(NodeTypes types) {
        return new Programs(types, Collections.synchronizedMap(new LastFew()));
    }

    public NodeTypes types() {
        return types;
    }

    public Checked check(Sources sources, Target target) {
        return check(new Recipe(sources, target, types.constants(), Dialect.CURRENT));
    }

    public Checked check(Recipe recipe) {
        Checked checked = recent.get(recipe);
        if (checked == null) {
            // Compiled outside the cache's locks, where a large tree would hold up small ones.
            Checked made = Work.briefly(() -> compile(recipe));
            checked = requireNonNullElse(recent.putIfAbsent(recipe, made), made);
        }
        if (checked.program() != null) {
            Work.share(checked.program());
        }
        return checked;
    }

    private Checked compile(Recipe recipe) {
        NodeTypes catalog = (recipe.dialect() == Dialect.RELEASE_0_1 ? types.withoutLaterLeaves() : types)
                .withConstants(recipe.constants());
        // A request holds the text as it came, and twice once it is read.
        Work.besides(3 * HeapSize.of(recipe.sources()));
        // Of all that loading takes, only the definitions stay.
        LoadResult loaded =
                Work.briefly(() -> TreeLoader.load(recipe.sources(), recipe.target(), catalog, recipe.dialect()));
        Work.count(NodeDefinition.bytesBelow(
                loaded.drafts().stream().map(LoadResult.Top::root).toList(), catalog.models()));
        Analysis analysis = new Analysis();
        Program program = null;
        try {
            long nodes = 0;
            long weight = 0;
            for (LoadResult.Top top : loaded.tops()) {
                // Many candidates for the main tree may share one large subtree, so they share one limit on nodes.
                nodes += top.root().size();
                weight += top.root().weight();
                if (nodes <= TreeLimits.MAX_NODES && weight <= TreeLimits.MAX_WEIGHT) {
                    Work.expect((long) top.root().size() * BYTES_TO_ANALYSE_A_NODE
                            + 4L * top.root().weight());
                    program = new Program(top.model().id(), top.root(), top.inputs(), catalog);
                    Work.count((long) program.size() * BYTES_TO_ANALYSE_A_NODE
                            + (long) program.layout().entries.size() * BYTES_TO_ANALYSE_AN_ENTRY);
                    analysis.check(
                            new Expansion(program), top.model(), loaded.tops().size() == 1);
                }
            }
        } catch (InvalidTreeException e) {
            return new Checked(recipe, false, null, merge(loaded, e.diagnostics()), null, Map.of());
        }
        Program only = loaded.tops().size() == 1 ? program : null;
        TreeShape shape = only == null ? null : Analysis.shape(only.definition(1), TreeState.MAX_EXTRA_VISITS);
        return new Checked(
                recipe, loaded.valid(), only, merge(loaded, analysis.warnings()), shape, analysis.remedies());
    }

    private static List<Diagnostic> merge(LoadResult loaded, List<Diagnostic> more) {
        return Stream.concat(loaded.diagnostics().stream(), more.stream())
                .sorted(Diagnostic.ORDER)
                .toList();
    }

    @SuppressWarnings("serial")
    private static final class LastFew extends LinkedHashMap<Recipe, Checked> {
        @Override
        public @Nullable Checked putIfAbsent(Recipe recipe, Checked checked) {
            boolean fits = checked.bytes() <= MemoryBudget.CACHE_BYTES / KEPT_FOR_A_COMMAND;
            return fits ? super.putIfAbsent(recipe, checked) : null;
        }

        @Override
        protected boolean removeEldestEntry(Map.Entry<Recipe, Checked> eldest) {
            return size() > KEPT_FOR_A_COMMAND;
        }
    }

    private record Expansion(Program program) implements ExpandedTree {
        @Override
        public NodeDefinition definition(int id) {
            return program.definition(id);
        }

        @Override
        public ExpandedTree.@Nullable Entry resolve(int id, String name) {
            try {
                EntryName entry = program.resolve(id, name);
                return entry.scope() == EntryName.TELEMETRY ? null : new ExpandedTree.Entry(entry.scope(), entry.key());
            } catch (ScriptException tooLong) {
                // The tree compiled, so a name that is too long can only belong to a port that no node uses.
                return null;
            }
        }
    }
}
