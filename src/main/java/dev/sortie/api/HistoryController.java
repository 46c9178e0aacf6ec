package dev.sortie.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.history.History;
import dev.sortie.history.Log;
import dev.sortie.history.LogLine;
import dev.sortie.history.RecordPoint;
import dev.sortie.history.RecordView;
import dev.sortie.history.ReplayReport;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.request.JsonBody;
import dev.sortie.request.Rfc3339;
import dev.sortie.script.Values;
import dev.sortie.tree.Sources;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

@RestController
@RequestMapping("/missions/{id}")
@Tag(name = "History")
class HistoryController {
    private static final int MAX_OPEN_LOGS = 32;
    private static final String UNUSABLE = "The record is damaged, or this process cannot build its tree.";
    private static final String FROM_TICK = "Begin at this tick.";
    private static final String FROM = "Begin at this time.";

    /** A client that takes nothing for this long loses its place among the open logs. */
    private static final Duration STALL_TIMEOUT = Duration.ofMinutes(2);

    /** How long a log that has begun waits before it asks for memory again. */
    private static final Duration MEMORY_RETRY = Duration.ofMillis(250);

    /** The first piece is made before the answer begins, so that a log that finds no memory is refused whole. */
    private record Begun(Log log, Optional<byte[]> firstPiece) {}

    private final History history;
    private final TreeRequests trees;
    private final Simulations simulations;
    private final Semaphore openLogs = new Semaphore(MAX_OPEN_LOGS);

    HistoryController(History history, TreeRequests trees, Simulations simulations) {
        this.history = history;
        this.trees = trees;
        this.simulations = simulations;
    }

    @GetMapping("/record")
    @Operation(operationId = "getMissionRecord", summary = "Get how much of a mission's record is kept")
    @ApiResponse(responseCode = "409", description = UNUSABLE)
    Mono<RecordView> record(@PathVariable String id) {
        return simulations.run(() -> history.kept(id));
    }

    @GetMapping("/log")
    @Operation(
            operationId = "getMissionLog",
            summary = "Get what a mission went through, as JSON Lines or as a .btlog file")
    @ApiResponse(
            responseCode = "200",
            description = "The log up to the last checkpoint. The schema of JSON Lines is that of one line.",
            headers = @Header(name = "Content-Disposition", description = "The name of a .btlog file."),
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_NDJSON_VALUE,
                        schema = @Schema(implementation = LogLine.class)),
                @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE, schema = @Schema(format = "binary"))
            })
    @ApiResponse(responseCode = "409", description = UNUSABLE)
    Mono<Void> log(
            @PathVariable String id,
            @Parameter(
                            description = "Without it, Accept decides.",
                            schema = @Schema(allowableValues = {"jsonl", "ndjson", "btlog"}))
                    @RequestParam(required = false)
                    @Nullable
                    String format,
            @Parameter(description = FROM_TICK) @RequestParam(defaultValue = "0") long fromTick,
            @Parameter(description = FROM, schema = @Schema(format = "date-time"))
                    @RequestParam(required = false)
                    @Nullable
                    String from,
            @Parameter(
                            description = "Keep only lines of these types.",
                            array =
                                    @ArraySchema(
                                            schema =
                                                    @Schema(
                                                            allowableValues = {
                                                                "node",
                                                                "blackboard",
                                                                "telemetry",
                                                                "action",
                                                                "state",
                                                                "command"
                                                            })))
                    @RequestParam(required = false)
                    @Nullable
                    List<String> types,
            ServerWebExchange exchange) {
        Log.Format chosen = format(format, exchange.getRequest().getHeaders());
        if (types != null && !Log.TYPES.containsAll(types)) {
            throw new JsonBody.Invalid("'types' takes only these: " + String.join(", ", Log.TYPES) + ".");
        }
        Log.Selection selection =
                new Log.Selection(chosen, point(fromTick, from), requireNonNullElse(types, Log.TYPES));
        return Mono.using(
                this::admit,
                unused -> simulations
                        .run(() -> {
                            Log log = history.log(id, selection);
                            return new Begun(log, next(log, exchange));
                        })
                        .flatMap(begun -> send(begun, chosen, id, exchange)),
                Semaphore::release);
    }

    @PostMapping("/replay")
    @FieldsInQuery(MissionRequest.class)
    @TakesTree(required = false)
    @ApiResponse(responseCode = "409", description = UNUSABLE)
    @Operation(
            operationId = "replayMission",
            summary =
                    "Run a mission's record again. With a tree in the body, find the first tick in which that differs")
    Mono<ReplayReport> replay(
            @PathVariable String id,
            @Parameter(description = FROM_TICK) @RequestParam(defaultValue = "0") long fromTick,
            @Parameter(description = FROM, schema = @Schema(format = "date-time"))
                    @RequestParam(required = false)
                    @Nullable
                    String from,
            ServerWebExchange exchange) {
        RecordPoint point = point(fromTick, from);
        HttpHeaders headers = exchange.getRequest().getHeaders();
        boolean hasBody = headers.getContentLength() > 0 || headers.containsHeader(HttpHeaders.TRANSFER_ENCODING);
        if (!hasBody
                && Set.of("fromTick", "from")
                        .containsAll(exchange.getRequest().getQueryParams().keySet())) {
            return simulations.run(() -> history.replay(id, null, point));
        }
        return trees.read(exchange, MissionRequest.class, "fromTick", "from").flatMap(sent -> {
            boolean namesTree = sent.files() != null
                    || sent.fields().treeName() != null
                    || sent.fields().mainTree() != null;
            Sources edited = namesTree ? trees.resolve(sent).sources() : null;
            return simulations.run(() -> history.replay(id, edited, point));
        });
    }

    private static RecordPoint point(long fromTick, @Nullable String from) {
        if (fromTick < 0) {
            throw new JsonBody.Invalid("'fromTick' must be at least 0.");
        }
        return new RecordPoint(
                fromTick,
                StringUtils.isBlank(from)
                        ? 0
                        : Rfc3339.parse("from", requireNonNull(from)).toEpochMilli());
    }

    private Semaphore admit() {
        if (!openLogs.tryAcquire()) {
            throw Refusal.overloaded("The limit of " + MAX_OPEN_LOGS + " logs at a time is reached. Try again later.");
        }
        return openLogs;
    }

    /** Each piece is made once the client has taken the one before, so a slow client holds no thread. */
    private Mono<Void> send(Begun begun, Log.Format format, String id, ServerWebExchange exchange) {
        ServerHttpResponse response = exchange.getResponse();
        boolean binary = format == Log.Format.BTLOG;
        Flux<DataBuffer> pieces = simulations
                .runNextPiece(() -> next(begun.log(), exchange))
                .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, MEMORY_RETRY)
                        .filter(failure -> failure instanceof NoRoom noRoom && noRoom.isTemporary()))
                .repeat()
                .startWith(List.of(begun.firstPiece()))
                .takeWhile(Optional::isPresent)
                .concatMap(piece -> Replies.slices(response, piece.orElseThrow()), 0)
                .timeout(STALL_TIMEOUT);
        response.getHeaders()
                .setContentType(binary ? MediaType.APPLICATION_OCTET_STREAM : MediaType.APPLICATION_NDJSON);
        if (binary) {
            response.getHeaders()
                    .setContentDisposition(ContentDisposition.attachment()
                            .filename(id + ".btlog")
                            .build());
        }
        return response.writeWith(pieces);
    }

    /** The next piece, which is empty after the last. It stays counted with the log until the one after it. */
    private static Optional<byte[]> next(Log log, ServerWebExchange exchange) {
        Optional<byte[]> piece = Optional.ofNullable(log.next());
        Reservation memory = RequestLimits.memory(exchange);
        memory.share(log.program());
        memory.force(log.bytes() + piece.map(bytes -> bytes.length).orElse(0));
        return piece;
    }

    private static Log.Format format(@Nullable String named, HttpHeaders headers) {
        if (named == null) {
            List<MediaType> accepted = headers.getAccept();
            boolean binary = !accepted.isEmpty() && MediaType.APPLICATION_OCTET_STREAM.includes(accepted.get(0));
            return binary ? Log.Format.BTLOG : Log.Format.JSON_LINES;
        }
        return switch (named.toLowerCase(Locale.ROOT)) {
            case "jsonl", "ndjson" -> Log.Format.JSON_LINES;
            case "btlog" -> Log.Format.BTLOG;
            default ->
                throw new JsonBody.Invalid("'format' must be jsonl or btlog, not " + Values.describe(named) + ".");
        };
    }
}
