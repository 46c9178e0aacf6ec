package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.ReplaceTree;
import dev.sortie.fleet.Submit;
import dev.sortie.history.History;
import dev.sortie.memory.Work;
import dev.sortie.model.Command;
import dev.sortie.model.MissionView;
import dev.sortie.model.Submission;
import dev.sortie.model.Submitted;
import dev.sortie.model.TreeView;
import dev.sortie.request.JsonBody;
import dev.sortie.request.TreeBody;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping("/missions")
@Tag(name = "Missions")
class MissionController {
    private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
    private static final int MAX_KEY_LENGTH = 1000;

    private static final MediaType MERGE_PATCH = new MediaType("application", "merge-patch+json");

    @Schema(example = "{\"answer\": \"yes\"}")
    record AnswerRequest(
            @NotNull String answer,

            @Schema(description = "The question's id. Only a mission's first question can be answered without it.")
            @Nullable
            String question) {}

    @Schema(example = "{\"from\": \"failure\"}")
    record RetryRequest(
            @Schema(description = "Entries to write before it goes on.") @Nullable
            Map<String, @Nullable Object> blackboard,

            @Schema(defaultValue = "failure") @Nullable From from) {
        enum From {
            @JsonProperty("failure")
            FAILURE,
            @JsonProperty("start")
            START
        }
    }

    @Schema(example = "{\"tree\": \"" + RequestDescription.EXAMPLE_TREE + "\"}")
    record TreeRequest(
            @Nullable String tree,
            @Nullable Map<String, @NotNull String> files,
            @Nullable String mainTree,
            @Nullable String treeName,
            @Min(1) @Nullable Integer treeVersion)
            implements TreeBody {}

    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @Parameter(
            name = IDEMPOTENCY_KEY,
            in = ParameterIn.HEADER,
            description = "A repeat with the same key makes no second mission.",
            schema = @Schema(type = "string", minLength = 1, maxLength = MAX_KEY_LENGTH))
    @ApiResponse(
            responseCode = "201",
            description = "The mission is on disk.",
            headers = {
                @Header(name = "Location", description = "The mission's path."),
                @Header(name = "Idempotent-Replayed", description = "True if an earlier request with this key made it.")
            },
            content = @Content(schema = @Schema(implementation = MissionView.class)))
    @interface MakesMission {}

    private final History history;
    private final Simulations simulations;
    private final Fleet fleet;
    private final TreeRequests trees;
    private final Submissions submissions;
    private final Pools pools;
    private final JsonReplies replies;

    MissionController(
            Fleet fleet,
            TreeRequests trees,
            Submissions submissions,
            Pools pools,
            JsonReplies replies,
            History history,
            Simulations simulations) {
        this.history = history;
        this.simulations = simulations;
        this.replies = replies;
        this.fleet = fleet;
        this.trees = trees;
        this.submissions = submissions;
        this.pools = pools;
    }

    @PostMapping
    @TakesTree
    @Operation(operationId = "submitMission", summary = "Submit a mission")
    @MakesMission
    Mono<Void> submit(ServerWebExchange exchange) {
        // The busiest route does without Spring's binding and content negotiation.
        String key = idempotencyKey(exchange);
        return Replies.caller(exchange)
                .flatMap(by -> trees.read(exchange, MissionRequest.class)
                        .flatMap(sent -> Replies.of(fleet.call(new Submit(submissions.of(sent, key, by))))))
                .flatMap(submitted -> created(exchange, submitted));
    }

    @PostMapping("/{id}/retry")
    @Operation(
            operationId = "retryMission",
            summary = "Make a new mission that goes on at the step at which this one failed")
    @RequestBody(content = @Content(schema = @Schema(implementation = RetryRequest.class)))
    @MakesMission
    Mono<Void> retry(@PathVariable String id, ServerWebExchange exchange) {
        String key = idempotencyKey(exchange);
        return Bodies.optional(exchange, pools.compiler(), RetryRequest.class)
                .zipWith(
                        Replies.caller(exchange),
                        (request, by) -> simulations.run(() -> history.retry(
                                id,
                                request.from() == RetryRequest.From.START,
                                requireNonNullElse(request.blackboard(), Map.of()),
                                key == null ? null : Submission.Key.of(key, Map.of("retryOf", id, "request", request)),
                                by)))
                .flatMap(found -> found)
                .flatMap(submission -> Replies.of(fleet.call(new Submit(submission))))
                .flatMap(submitted -> created(exchange, submitted));
    }

    @PutMapping("/{id}/tree")
    @TakesTree(TreeRequest.class)
    @Operation(
            operationId = "replaceMissionTree",
            summary = "Give a queued or paused mission another tree. It keeps its blackboard and its place")
    @ApiResponse(
            responseCode = "200",
            description = "The mission, with the tree's warnings.",
            content = @Content(schema = @Schema(implementation = MissionView.class)))
    Mono<Void> replaceTree(
            @PathVariable String id,
            @Parameter(description = "Only answer, and change nothing.") @RequestParam(defaultValue = "false")
                    boolean dryRun,
            ServerWebExchange exchange) {
        return Replies.caller(exchange)
                .flatMap(by -> trees.read(exchange, TreeRequest.class, "dryRun").flatMap(sent -> {
                    TreeRequests.Resolved tree = trees.resolve(sent);
                    return Replies.of(fleet.call(
                            new ReplaceTree(id, tree.sources(), tree.libraryTree(), tree.libraryTrees(), dryRun, by)));
                }))
                .flatMap(view -> replies.send(exchange, HttpStatus.OK, MediaType.APPLICATION_JSON, view));
    }

    @GetMapping("/{id}")
    @Operation(operationId = "getMission", summary = "Get a mission")
    Mono<MissionView> get(@PathVariable String id) {
        return Replies.of(fleet.call(new MissionCall.GetMission(id)));
    }

    @GetMapping("/{id}/tree")
    @Operation(operationId = "getMissionTree", summary = "Get a mission's nodes with their status and counters")
    @ApiResponse(responseCode = "409", description = "This process cannot build its tree.")
    Mono<TreeView> tree(@PathVariable String id) {
        return Replies.of(fleet.call(new MissionCall.GetTree(id)));
    }

    @PostMapping("/{id}/cancel")
    @Operation(operationId = "cancelMission", summary = "Cancel a mission")
    Mono<MissionView> cancel(
            @PathVariable String id,
            @Parameter(description = "Wait for no Uninterruptible, and skip or stop the clean-ups.")
                    @RequestParam(defaultValue = "false")
                    boolean force,
            ServerWebExchange exchange) {
        return command(id, force ? Command.FORCE_CANCEL : Command.CANCEL, exchange);
    }

    @PostMapping("/{id}/pause")
    @Operation(operationId = "pauseMission", summary = "Stop a mission's actions and timers, and keep its robot")
    Mono<MissionView> pause(@PathVariable String id, ServerWebExchange exchange) {
        return command(id, Command.PAUSE, exchange);
    }

    @PostMapping("/{id}/resume")
    @Operation(operationId = "resumeMission", summary = "Go on with a paused mission")
    Mono<MissionView> resume(@PathVariable String id, ServerWebExchange exchange) {
        return command(id, Command.RESUME, exchange);
    }

    @PatchMapping("/{id}/blackboard")
    @Operation(
            operationId = "writeBlackboard",
            summary = "Write entries, all or none. Null unsets one, and application/merge-patch+json merges objects")
    @TakesJson({
        @Content(schema = @Schema(type = "object", example = "{\"mode\": \"patrol\"}")),
        @Content(
                mediaType = "application/merge-patch+json",
                schema = @Schema(type = "object", example = "{\"order\": {\"to\": \"ward7\"}}"))
    })
    Mono<MissionView> write(@PathVariable String id, ServerWebExchange exchange) {
        boolean merge = MERGE_PATCH.equalsTypeAndSubtype(
                exchange.getRequest().getHeaders().getContentType());
        return Bodies.json(exchange, pools.compiler(), MissionController::entries)
                .flatMap(entries -> Replies.asCaller(
                        exchange,
                        by -> fleet.call(
                                merge
                                        ? new MissionCall.Merge(id, entries, by)
                                        : new MissionCall.Write(id, entries, by))));
    }

    @PostMapping("/{id}/answer")
    @Operation(operationId = "answerQuestion", summary = "Answer an AskOperator question")
    @TakesJson(@Content(schema = @Schema(implementation = AnswerRequest.class)))
    Mono<MissionView> answer(@PathVariable String id, ServerWebExchange exchange) {
        return Bodies.json(exchange, pools.compiler(), body -> JsonBody.read(body, AnswerRequest.class))
                .flatMap(request -> Replies.asCaller(
                        exchange,
                        by -> fleet.call(new MissionCall.Reply(id, request.question(), request.answer(), by))));
    }

    private Mono<MissionView> command(String id, Command command, ServerWebExchange exchange) {
        return Replies.asCaller(exchange, by -> fleet.call(new MissionCall.Give(id, command, by)));
    }

    private static Map<String, @Nullable Object> entries(byte[] body) {
        Map<String, @Nullable Object> entries = JsonBody.object(body);
        Work.handToLoop(entries.size());
        Work.mostlyDone();
        return entries;
    }

    private static @Nullable String idempotencyKey(ServerWebExchange exchange) {
        String key = exchange.getRequest().getHeaders().getFirst(IDEMPOTENCY_KEY);
        if (key != null && (key.isBlank() || key.length() > MAX_KEY_LENGTH)) {
            throw new JsonBody.Invalid("An Idempotency-Key has 1 to " + MAX_KEY_LENGTH + " characters.");
        }
        return key;
    }

    private Mono<Void> created(ServerWebExchange exchange, Submitted submitted) {
        HttpHeaders headers = exchange.getResponse().getHeaders();
        headers.set(
                HttpHeaders.LOCATION,
                exchange.getRequest().getPath().contextPath().value() + "/missions/"
                        + submitted.mission().summary().id());
        if (submitted.repeated()) {
            headers.set("Idempotent-Replayed", "true");
        }
        return replies.send(exchange, HttpStatus.CREATED, MediaType.APPLICATION_JSON, submitted.mission());
    }
}
