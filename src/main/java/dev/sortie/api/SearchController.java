package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.archive.Archive;
import dev.sortie.memory.HeapSize;
import dev.sortie.model.OutcomeGroup;
import dev.sortie.request.JsonBody;
import dev.sortie.store.Ids;
import dev.sortie.store.MissionSearch;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Missions")
class SearchController {

    private static final MediaType CSV = new MediaType("text", "csv", UTF_8);

    record Statistics(List<OutcomeGroup> items) {}

    private final Searches searches;

    SearchController(Searches searches) {
        this.searches = searches;
    }

    @GetMapping("/missions")
    @Operation(operationId = "listMissions", summary = "Find missions, newest first")
    Mono<Archive.Page> list(
            @ParameterObject MissionQuery query,
            @Parameter(description = "More than " + Replies.MAX_PAGE + " counts as that many.")
                    @RequestParam(defaultValue = "100")
                    int limit,
            @Parameter(description = "The 'next' of the page before.") @RequestParam(required = false) @Nullable
                    String cursor) {
        String before = StringUtils.trimToNull(cursor);
        int size = Replies.pageSize(limit);
        if (before != null && !Ids.isMission(before)) {
            throw new JsonBody.Invalid("'cursor' must be the 'next' of an earlier page.");
        }
        return searches.page(query.filter(), before, size);
    }

    @GetMapping("/stats")
    @Operation(operationId = "getStatistics", summary = "Count and time the missions that have ended")
    @ApiResponse(
            responseCode = "200",
            description = "The groups, largest first.",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON_VALUE,
                        schema = @Schema(implementation = Statistics.class)),
                @Content(mediaType = "text/csv", schema = @Schema(type = "string"))
            })
    Mono<ResponseEntity<Object>> stats(
            @Parameter(schema = @Schema(allowableValues = {"tree", "robot", "failedNode"}))
                    @RequestParam(defaultValue = "tree")
                    String groupBy,
            @ParameterObject MissionQuery query,
            @Parameter(
                            description = "In place of the Accept header.",
                            schema = @Schema(allowableValues = {"json", "csv"}))
                    @RequestParam(required = false)
                    @Nullable
                    String format,
            ServerWebExchange exchange) {
        boolean csv = wantsCsv(StringUtils.defaultString(format), exchange);
        return searches.statistics(query.filter(), grouping(groupBy)).map(groups -> {
            if (!csv) {
                return Replies.json(new Statistics(groups));
            }
            // The lines, the text, and its bytes on their way to a client that may be slow.
            RequestLimits.take(exchange, 3 * HeapSize.of(groups));
            return ResponseEntity.ok().contentType(CSV).body(OutcomeCsv.write(groups));
        });
    }

    private static MissionSearch.Grouping grouping(String name) {
        return switch (name) {
            case "tree" -> MissionSearch.Grouping.TREE;
            case "robot" -> MissionSearch.Grouping.ROBOT;
            case "failedNode" -> MissionSearch.Grouping.FAILED_NODE;
            default -> throw new JsonBody.Invalid("'groupBy' must be tree, robot or failedNode.");
        };
    }

    private static boolean wantsCsv(String format, ServerWebExchange exchange) {
        return switch (format) {
            case "csv" -> true;
            case "json" -> false;
            case "" ->
                exchange.getRequest().getHeaders().getAccept().stream().limit(1).anyMatch(CSV::equalsTypeAndSubtype);
            default -> throw new JsonBody.Invalid("'format' must be json or csv.");
        };
    }
}
