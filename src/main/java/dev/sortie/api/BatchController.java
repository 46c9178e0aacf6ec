package dev.sortie.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sortie.api.schema.RefusesNull;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.MissionCall;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.request.JsonBody;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Missions")
class BatchController {
    private static final int COMMANDS_AT_ONCE = 64;
    private static final int UPGRADES_AT_ONCE = 8;
    private static final int LONGEST_DETAIL = 1000;

    enum BatchCommand {
        @JsonProperty("cancel")
        CANCEL,
        @JsonProperty("pause")
        PAUSE,
        @JsonProperty("resume")
        RESUME,
        @JsonProperty("upgrade")
        UPGRADE
    }

    @Schema(
            example =
                    "{\"filter\": {\"robot\": \"sim-1\", \"state\": [\"QUEUED\"]}, \"command\": \"cancel\", \"dryRun\": true}")
    @RefusesNull
    record BatchRequest(
            @NotNull MissionQuery filter,
            @NotNull BatchCommand command,

            @Schema(
                    description =
                            "Leave out the missions that have none of these ids, such as those that a dry run did not list.")
            @Size(max = BatchSelection.MAX_MISSIONS)
            @Nullable
            List<@NotNull String> ids,

            @Schema(description = "Change nothing. An upgrade is tried, and other commands only list the missions.")
            @Nullable
            Boolean dryRun) {
        boolean isDry() {
            return Boolean.TRUE.equals(dryRun);
        }
    }

    /**
     * @param refused counts the missions that did not take the command, if it was given or tried
     * @param changed of an upgrade: counts the missions that got newer trees
     * @param moreEnded whether the filter lists older missions that have ended, which are left out
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record BatchReply(
            boolean dryRun,
            @Nullable Integer refused,
            @Nullable Integer changed,
            boolean moreEnded,
            List<BatchItem> items) {}

    /** {@code status} and {@code detail} are what the mission's own route would answer, if the command was given or tried.
     * {@code changed} is of an upgrade that was not refused. */
    record BatchItem(
            String id,
            String name,
            @Nullable String robot,
            MissionState state,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer status,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String detail,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean changed) {
        static BatchItem of(MissionSummary mission, @Nullable Integer status, @Nullable Boolean changed) {
            return new BatchItem(mission.id(), mission.name(), mission.robot(), mission.state(), status, null, changed);
        }

        BatchItem refused(Problems.Verdict verdict) {
            return new BatchItem(
                    id,
                    name,
                    robot,
                    state,
                    verdict.status().value(),
                    StringUtils.abbreviate(verdict.detail(), LONGEST_DETAIL),
                    null);
        }
    }

    private final Fleet fleet;
    private final Searches searches;
    private final TreeUpgrades upgrades;
    private final Pools pools;

    BatchController(Fleet fleet, Searches searches, TreeUpgrades upgrades, Pools pools) {
        this.fleet = fleet;
        this.searches = searches;
        this.upgrades = upgrades;
        this.pools = pools;
    }

    @PostMapping("/missions/batch")
    @Operation(
            operationId = "commandMissions",
            summary = "Cancel, pause, resume or upgrade every mission that a filter lists")
    @TakesJson(@Content(schema = @Schema(implementation = BatchRequest.class)))
    Mono<BatchReply> batch(ServerWebExchange exchange) {
        return Bodies.json(exchange, pools.compiler(), BatchController::read)
                .flatMap(request -> BatchSelection.of(request, searches, exchange)
                        .flatMap(selection -> request.isDry() && request.command() != BatchCommand.UPGRADE
                                ? Mono.just(new BatchReply(true, null, null, selection.moreEnded(), selection.items()))
                                // As a future, it goes on to its end when the client hangs up.
                                : Replies.asCaller(
                                        exchange,
                                        by -> giveAll(selection, request, by).toFuture())));
    }

    /** A variable that was not set must not widen the filter, so no value in it may be empty. */
    private static BatchRequest read(byte[] body) {
        Map<String, @Nullable Object> fields = JsonBody.object(body);
        BatchRequest request = JsonBody.bind(fields, BatchRequest.class);
        if (!(fields.get("filter") instanceof Map<?, ?> filter) || filter.isEmpty()) {
            throw new JsonBody.Invalid(
                    "'filter' is empty, which would be every mission. Give at least one of its fields.");
        }
        filter.forEach((name, value) -> {
            if (MissionQuery.isEmpty(value)) {
                throw MissionQuery.empty("filter." + name);
            }
        });
        if (fields.containsKey("dryRun") && request.dryRun() == null) {
            throw new JsonBody.Invalid("'dryRun' must be true or false.");
        }
        if (fields.containsKey("ids") && request.ids() == null) {
            throw new JsonBody.Invalid("'ids' must be a list of missions' ids.");
        }
        return request;
    }

    private Mono<BatchReply> giveAll(BatchSelection selection, BatchRequest request, String by) {
        boolean upgrade = request.command() == BatchCommand.UPGRADE;
        int atOnce = upgrade ? UPGRADES_AT_ONCE : COMMANDS_AT_ONCE;
        return Flux.fromIterable(selection.rounds())
                .concatMap(round -> Flux.fromIterable(round).flatMap(mission -> answer(mission, request, by), atOnce))
                .collectSortedList(Comparator.comparing(BatchItem::id).reversed())
                .map(items -> new BatchReply(
                        request.isDry(),
                        (int) items.stream()
                                .filter(item -> requireNonNull(item.status()) != HttpStatus.OK.value())
                                .count(),
                        upgrade
                                ? (int) items.stream()
                                        .filter(item -> Boolean.TRUE.equals(item.changed()))
                                        .count()
                                : null,
                        selection.moreEnded(),
                        items));
    }

    private Mono<BatchItem> answer(BatchItem mission, BatchRequest request, String by) {
        return Mono.fromFuture(() -> switch (request.command()) {
                    case CANCEL -> give(mission.id(), Command.CANCEL, by);
                    case PAUSE -> give(mission.id(), Command.PAUSE, by);
                    case RESUME -> give(mission.id(), Command.RESUME, by);
                    case UPGRADE ->
                        upgrades.upgrade(mission.id(), request.isDry(), by)
                                .thenApply(upgrade ->
                                        BatchItem.of(upgrade.mission(), HttpStatus.OK.value(), upgrade.changed()));
                })
                .onErrorResume(failure -> Mono.just(mission.refused(Problems.verdict(failure))));
    }

    private CompletableFuture<BatchItem> give(String id, Command command, String by) {
        return fleet.call(new MissionCall.Give(id, command, by))
                .thenApply(view -> BatchItem.of(view.summary(), HttpStatus.OK.value(), null));
    }
}
