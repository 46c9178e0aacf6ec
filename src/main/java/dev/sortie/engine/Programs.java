package dev.sortie.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.LoadResult;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import dev.sortie.tree.TreeLoader;
import dev.sortie.tree.TreeShape;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads and compiles trees, and remembers the results, so that a tree's missions share one program. */
public final class Programs {
    private static final long CACHE_BYTES = 32L << 20;
    private static final int BYTES_A_NODE = 400;

    private final NodeTypes types;
    private final Cache<Recipe, Checked> recent = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .weigher((Recipe recipe, Checked checked) -> checked.bytes())
            .executor(Runnable::run)
            .build();

    /** All that a program is made from. It is stored with a mission, and gives the same program in a later process. */
    public record Recipe(Sources sources, Target target, Map<String, Object> constants) {}

    /** What was found. There is no program after an error, or if files without a single main tree were validated. */
    public record Checked(
            Recipe recipe,
            boolean valid,
            @Nullable Program program,
            List<Diagnostic> diagnostics,
            @Nullable TreeShape shape) {
        /** The diagnostics for a run whose blackboard is given these entries from outside. */
        public List<Diagnostic> diagnostics(Set<String> suppliedKeys) {
            return diagnostics.stream()
                    .filter(found -> !found.code().equals("never-written") || !suppliedKeys.contains(found.node()))
                    .toList();
        }

        public Program require() {
            if (program == null) {
                throw new InvalidTreeException(diagnostics);
            }
            return program;
        }

        /** About how much memory this holds. */
        public int bytes() {
            long code = program == null
                    ? 0
                    : (long) program.size() * BYTES_A_NODE
                            + program.definition(1).weight() * 16L;
            return (int) Math.min(
                    Integer.MAX_VALUE, code + recipe.sources().length() + (diagnostics.size() + 1L) * BYTES_A_NODE);
        }
    }

    public Programs(NodeTypes types) {
        this.types = types;
    }

    public NodeTypes types() {
        return types;
    }

    public Checked check(Sources sources, Target target) {
        return check(new Recipe(sources, target, types.constants()));
    }

    public Checked check(Recipe recipe) {
        return recent.get(recipe, this::compile);
    }

    private Checked compile(Recipe recipe) {
        NodeTypes catalog = types.withConstants(recipe.constants());
        LoadResult loaded = TreeLoader.load(recipe.sources(), recipe.target(), catalog);
        if (loaded.root() == null || loaded.mainTree() == null) {
            return new Checked(recipe, loaded.valid(), null, loaded.diagnostics(), null);
        }
        try {
            return new Checked(
                    recipe,
                    true,
                    new Program(loaded.mainTree(), loaded.root(), catalog),
                    loaded.diagnostics(),
                    new TreeShape(
                            loaded.root().height(),
                            loaded.root().size(),
                            loaded.root().size()));
        } catch (InvalidTreeException e) {
            List<Diagnostic> all = Stream.concat(e.diagnostics().stream(), loaded.diagnostics().stream())
                    .toList();
            return new Checked(recipe, false, null, all, null);
        }
    }
}
