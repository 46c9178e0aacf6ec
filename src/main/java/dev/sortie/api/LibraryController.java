package dev.sortie.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.RobotCall;
import dev.sortie.library.TreeLibrary;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.model.Capabilities;
import dev.sortie.request.JsonBody;
import dev.sortie.request.TreeBody;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.PaletteWriter;
import dev.sortie.tree.xml.TreeText;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.NotNull;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

@RestController
@Tag(name = "Trees")
class LibraryController {
    /** {@code tree} is the main file's text. A list leaves the texts out. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Schema(name = "LibraryEntry")
    record EntryView(
            String name,
            int version,
            Instant createdAt,
            String createdBy,
            @Nullable String mainTree,

            @Schema(description = "The one of its files that was stored as the main file.") @Nullable
            String mainFile,

            @Nullable String tree,
            @Nullable Map<String, String> files,
            @Nullable List<Diagnostic> diagnostics) {
        static EntryView of(TreeLibrary.Entry entry, boolean withTexts, @Nullable List<Diagnostic> diagnostics) {
            Sources sources = entry.sources();
            String main = sources.files().size() == 1
                    ? sources.files().keySet().iterator().next()
                    : sources.mainFile();
            return new EntryView(
                    entry.name(),
                    entry.version(),
                    entry.createdAt(),
                    entry.createdBy(),
                    sources.mainTree(),
                    withTexts ? sources.mainFile() : null,
                    withTexts && main != null ? sources.files().get(main) : null,
                    withTexts ? sources.files() : null,
                    diagnostics);
        }
    }

    record LibraryVersion(int version, Instant createdAt, String createdBy) {}

    record NodeTypeView(String id, NodeKind kind, String description, List<PortModel> ports) {}

    record NodeTypeList(List<NodeTypeView> items) {}

    private final TreeLibrary library;
    private final TreeRequests trees;
    private final Fleet fleet;
    private final Programs programs;
    private final Scheduler reader;

    LibraryController(TreeLibrary library, TreeRequests trees, Fleet fleet, Programs programs, Pools pools) {
        this.library = library;
        this.trees = trees;
        this.fleet = fleet;
        this.programs = programs;
        reader = Schedulers.fromExecutor(pools.reader());
    }

    @GetMapping("/trees")
    @Operation(operationId = "listTrees", summary = "List the library")
    Mono<Replies.Items<EntryView>> list() {
        return Mono.fromCallable(() -> new Replies.Items<>(library.entries().stream()
                        .map(entry -> EntryView.of(entry, false, null))
                        .toList()))
                .subscribeOn(reader);
    }

    @GetMapping("/trees/{name}")
    @Operation(
            operationId = "getTree",
            summary = "Get a library tree: JSON, or with Accept: application/xml its main file")
    @ApiResponse(
            responseCode = "200",
            description = "The tree. A project without a main file comes as JSON.",
            content = {
                @Content(schema = @Schema(implementation = EntryView.class)),
                @Content(mediaType = "application/xml")
            })
    Mono<ResponseEntity<Object>> get(
            @PathVariable String name,
            @Parameter(description = "If not the latest.") @RequestParam(required = false) @Nullable Integer version,
            ServerWebExchange exchange) {
        return Mono.fromCallable(() -> EntryView.of(library.entry(name, version), true, null))
                .subscribeOn(reader)
                .map(entry -> Replies.wantsXml(exchange) && entry.tree() != null
                        ? Replies.xml(exchange, TreeText.declaringUtf8(entry.tree()))
                        : Replies.json(entry));
    }

    @GetMapping("/trees/{name}/versions")
    @Operation(operationId = "listTreeVersions", summary = "List the newest 1,000 versions of a library tree")
    Mono<Replies.Items<LibraryVersion>> versions(@PathVariable String name) {
        return Mono.fromCallable(() -> new Replies.Items<>(library.versions(name).stream()
                        .map(stamp -> new LibraryVersion(
                                stamp.version(), Instant.ofEpochMilli(stamp.createdAt()), stamp.createdBy()))
                        .toList()))
                .subscribeOn(reader);
    }

    @PutMapping("/trees/{name}")
    @TakesTree(LibraryRequest.class)
    @Operation(operationId = "putTree", summary = "Store a tree, a project or a palette as a new version")
    Mono<ResponseEntity<EntryView>> put(@PathVariable String name, ServerWebExchange exchange) {
        return Replies.caller(exchange)
                .flatMap(by -> trees.read(exchange, LibraryRequest.class).map(sent -> {
                    if (sent.files() == null) {
                        throw new JsonBody.Invalid("The request has no tree. Give 'tree' or 'files'.");
                    }
                    TreeLibrary.Stored stored = library.put(name, sent.files(), by);
                    return Replies.stored(stored.isNew(), EntryView.of(stored.entry(), false, stored.diagnostics()));
                }));
    }

    @DeleteMapping("/trees/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(
            operationId = "deleteTree",
            summary = "Delete a library tree, or one version of it. Missions keep theirs")
    Mono<Void> delete(
            @PathVariable String name,
            @Parameter(description = "Delete this version alone.") @RequestParam(required = false) @Nullable
                    Integer version) {
        return Mono.<Void>fromRunnable(() -> library.delete(name, version)).subscribeOn(reader);
    }

    @GetMapping("/nodes")
    @Operation(
            operationId = "listNodeTypes",
            summary =
                    "List the node types, with a robot's leaves if one is named: JSON, or with Accept: application/xml a palette for Groot2")
    @ApiResponse(
            responseCode = "200",
            description = "The node types.",
            content = {
                @Content(schema = @Schema(implementation = NodeTypeList.class)),
                @Content(mediaType = "application/xml")
            })
    Mono<ResponseEntity<Object>> nodes(
            @RequestParam(required = false) @Nullable String robot, ServerWebExchange exchange) {
        return (StringUtils.isBlank(robot)
                        ? Mono.just(Capabilities.NO_ROBOT)
                        : Replies.of(fleet.call(new RobotCall.GetOffer(requireNonNull(robot)))))
                .publishOn(reader)
                .map(offer -> {
                    Map<String, NodeModel> models =
                            new LinkedHashMap<>(programs.types().models());
                    Stream.concat(library.snapshot().models().stream(), offer.target().leaves().values().stream())
                            .forEach(model -> models.merge(
                                    model.id(),
                                    model,
                                    (first, later) -> first.has(NodeModel.Trait.YIELDS_NAME)
                                                    && offer.target().leaves().containsKey(model.id())
                                            ? later
                                            : first));
                    return Replies.wantsXml(exchange)
                            ? Replies.xml(exchange, palette(models.values()))
                            : Replies.json(new NodeTypeList(models.values().stream()
                                    .map(model -> new NodeTypeView(
                                            model.id(), model.kind(), model.description(), model.ports()))
                                    .toList()));
                });
    }

    private static String palette(Collection<NodeModel> models) {
        // It is built as elements first, and then as text.
        Work.count(4 * HeapSize.of(models));
        return PaletteWriter.write(models);
    }

    @Schema(example = "{\"tree\": \"" + RequestDescription.EXAMPLE_TREE + "\"}")
    record LibraryRequest(
            @Nullable String tree,
            @Nullable Map<String, @NotNull String> files,
            @Nullable String mainTree) implements TreeBody {}
}
