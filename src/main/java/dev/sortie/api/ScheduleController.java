package dev.sortie.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.ScheduleCall;
import dev.sortie.fleet.Submit;
import dev.sortie.memory.Work;
import dev.sortie.request.JsonBody;
import dev.sortie.schedule.ScheduleDefinition;
import dev.sortie.schedule.ScheduleState;
import dev.sortie.store.MissionStore;
import dev.sortie.store.ScheduleStore;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

@RestController
@RequestMapping("/schedules")
@Tag(name = "Schedules")
class ScheduleController {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduleController.class);

    @Schema(example = """
            {"cron": "0 2 * * MON-FRI", "zone": "Europe/Berlin",
             "mission": {"tree": "<root BTCPP_format='4'><BehaviorTree ID='Main'><Sleep msec='1000'/></BehaviorTree></root>"}}
            """)
    record ScheduleRequest(
            @Schema(description = "Five fields, six with the second first, or a name such as @daily.") @NotBlank
            String cron,

            @Schema(defaultValue = "UTC", description = "A time zone, such as Europe/Berlin.") @Nullable
            String zone,

            @NotNull @Valid MissionRequest mission) {}

    /** {@code next} is the cursor of the next page, or null. */
    record SchedulePage(List<ScheduleView> items, @Nullable String next) {}

    /** {@code mission} is that of the request as it came, without the fields that it left out. */
    private record Parsed(ScheduleRequest request, Object mission) {}

    private final Fleet fleet;
    private final ScheduleStore store;
    private final Submissions submissions;
    private final Pools pools;
    private final Scheduler reader;

    ScheduleController(Fleet fleet, MissionStore store, Submissions submissions, Pools pools) {
        this.fleet = fleet;
        this.store = store.schedules();
        this.submissions = submissions;
        this.pools = pools;
        reader = Schedulers.fromExecutor(pools.reader());
    }

    @GetMapping
    @Operation(operationId = "listSchedules", summary = "List schedules by name, without their missions and runs")
    Mono<SchedulePage> list(
            @RequestParam(defaultValue = "1000") int limit, @RequestParam(required = false) @Nullable String cursor) {
        int size = Replies.pageSize(limit);
        return Mono.fromCallable(() -> page(StringUtils.trimToEmpty(cursor), size))
                .subscribeOn(reader);
    }

    @GetMapping("/{name}")
    @Operation(
            operationId = "getSchedule",
            summary = "Get a schedule, with its next time and what became of the latest")
    Mono<ScheduleView> get(@PathVariable String name) {
        return Mono.fromCallable(() -> view(name)).subscribeOn(reader);
    }

    @PutMapping("/{name}")
    @Operation(
            operationId = "putSchedule",
            summary = "Add or replace a schedule. Its mission is checked as a submission is")
    @TakesJson(@Content(schema = @Schema(implementation = ScheduleRequest.class)))
    Mono<ResponseEntity<ScheduleView>> put(@PathVariable String name, ServerWebExchange exchange) {
        return Replies.caller(exchange)
                .flatMap(by -> Bodies.json(exchange, pools.compiler(), ScheduleController::parse)
                        .flatMap(parsed -> Replies.of(put(name, parsed, by))));
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(operationId = "deleteSchedule", summary = "Delete a schedule. Its missions go on")
    Mono<Void> delete(@PathVariable String name, ServerWebExchange exchange) {
        return Replies.asCaller(
                        exchange,
                        by -> fleet.call(new ScheduleCall.DeleteSchedule(name))
                                .thenApply(done -> logged(name, "delete", by, done)))
                .then();
    }

    private static Parsed parse(byte[] body) {
        Map<String, @Nullable Object> fields = JsonBody.object(body);
        return new Parsed(JsonBody.bind(fields, ScheduleRequest.class), requireNonNull(fields.get("mission")));
    }

    private CompletableFuture<ResponseEntity<ScheduleView>> put(String name, Parsed parsed, String by) {
        ScheduleRequest request = parsed.request();
        String mission = Json.write(parsed.mission());
        ScheduleDefinition definition = new ScheduleDefinition(
                name,
                StringUtils.normalizeSpace(request.cron()),
                requireNonNullElse(request.zone(), "UTC").strip(),
                mission.length(),
                by);
        definition.check(Instant.now());
        return fleet.call(new Submit.Check(submissions.ofSchedule(definition, request.mission())))
                .thenCompose(warnings -> fleet.call(new ScheduleCall.PutSchedule(definition, mission))
                        .thenApply(put -> Replies.stored(
                                put.created(),
                                logged(name, "put", by, ScheduleView.of(put.state(), parsed.mission(), warnings)))));
    }

    private SchedulePage page(String after, int limit) {
        SortedMap<String, String> states = store.page(after, limit + 1);
        List<ScheduleView> items = states.values().stream()
                .limit(limit)
                .map(json -> Work.briefly(() -> ScheduleView.of(Json.read(json, ScheduleState.class), null, null)))
                .toList();
        return new SchedulePage(
                items, states.size() > limit ? items.get(limit - 1).name() : null);
    }

    private ScheduleView view(String name) {
        String json = store.state(name);
        if (json != null) {
            ScheduleState state = Json.read(json, ScheduleState.class);
            Work.count(Json.bytesToLoad(state.definition().missionLength()));
            String mission = store.mission(name);
            if (mission != null) {
                return ScheduleView.of(state, Json.read(mission, Object.class), null);
            }
        }
        throw ScheduleDefinition.noSchedule(name);
    }

    private static <T> T logged(String name, String verb, String by, T result) {
        LOG.atInfo().addKeyValue("by", by).log("Schedule {}: {} by {}", name, verb, StringUtils.normalizeSpace(by));
        return result;
    }
}
