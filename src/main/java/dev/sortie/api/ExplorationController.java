package dev.sortie.api;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Programs;
import dev.sortie.exploration.Exploration;
import dev.sortie.exploration.ExplorationResult;
import dev.sortie.exploration.Explorer;
import dev.sortie.exploration.SearchLimits;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import dev.sortie.memory.Workers;
import dev.sortie.model.LibraryTree;
import dev.sortie.request.ExplorationRequest;
import dev.sortie.request.JsonBody;
import dev.sortie.request.TreeBody;
import dev.sortie.tree.Sources;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Runs explorations one at a time, since each uses all cores. One whose client has left is interrupted. */
@RestController
@Tag(name = "Trees")
class ExplorationController implements AutoCloseable {
    private static final Duration LONGEST = Duration.ofSeconds(60);
    private static final int MAX_WAITING = 8;

    private final TreeRequests trees;
    private final Explorer explorer;
    private final MemoryBudget budget;
    private final Workers workers;
    private final Scheduler scheduler = Schedulers.fromExecutorService(BoundedPools.of("exploration", 1, MAX_WAITING));

    ExplorationController(TreeRequests trees, Programs programs, MemoryBudget budget, Workers workers) {
        this.trees = trees;
        this.budget = budget;
        this.workers = workers;
        explorer = new Explorer(programs);
    }

    @PostMapping("/explorations")
    @Operation(
            operationId = "exploreTree",
            summary = "Try every way that a tree can go, and check rules in all of them")
    @TakesTree(ExplorationRequest.class)
    Mono<ExplorationResult> explore(ServerWebExchange exchange) {
        return trees.read(exchange, ExplorationRequest.class).flatMap(sent -> {
            ExplorationRequest request = sent.fields();
            if (request.timeLimit().compareTo(LONGEST) > 0) {
                throw new JsonBody.Invalid("'maxSeconds' must be at most " + LONGEST.toSeconds()
                        + ". The command 'sortie explore' can search for longer.");
            }
            TreeRequests.Resolved tree = trees.resolve(sent);
            Exploration exploration = request.exploration();
            return Mono.fromSupplier(workers.counted(() -> search(tree.sources(), exploration, request)))
                    .subscribeOn(scheduler)
                    .onErrorMap(
                            RejectedExecutionException.class,
                            full -> Refusal.overloaded("Too many explorations are waiting. Try again later."))
                    .map(result -> result.withTree(treeFields(sent, tree)));
        });
    }

    @Override
    public void close() {
        scheduler.dispose();
    }

    /** The states have a reservation of their own. Counted as the task's {@code Work}, they would make it heavy, and
     * every other large request would wait for its end. */
    private ExplorationResult search(Sources sources, Exploration exploration, ExplorationRequest request) {
        try (Reservation states = budget.reserve(MemoryBudget.Use.REQUESTS)) {
            return explorer.explore(
                    sources,
                    exploration,
                    new SearchLimits(
                            request.timeLimit(),
                            request.stateLimit(),
                            budget.limit(MemoryBudget.Use.REQUESTS) / 2,
                            Runtime.getRuntime().availableProcessors(),
                            states::resize));
        }
    }

    private static Map<String, Object> treeFields(TreeRequests.Sent<?> sent, TreeRequests.Resolved tree) {
        LibraryTree stored = tree.libraryTree();
        if (stored == null) {
            return TreeBody.fieldsOf(requireNonNull(sent.files()));
        }
        Map<String, Object> fields = new TreeMap<>(Map.of("treeName", stored.name(), "treeVersion", stored.version()));
        fields.compute("mainTree", (name, unused) -> sent.fields().mainTree());
        return fields;
    }
}
