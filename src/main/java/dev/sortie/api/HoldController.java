package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetHold;
import dev.sortie.fleet.RobotCall;
import dev.sortie.memory.NoRoom;
import dev.sortie.model.FleetView;
import dev.sortie.model.Hold;
import dev.sortie.model.RobotView;
import dev.sortie.model.SeenHolds;
import dev.sortie.request.JsonBody;
import dev.sortie.store.Journal;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.security.Principal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Holds")
class HoldController {
    private static final Logger LOG = LoggerFactory.getLogger(HoldController.class);

    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @RequestBody(content = @Content(schema = @Schema(implementation = HoldRequest.class)))
    @interface TakesReason {}

    @Schema(example = "{\"reason\": \"A spill in aisle 4\"}")
    record HoldRequest(
            @Schema(description = "Shown with the hold.") @Size(max = 1000) @Nullable
            String reason) {}

    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @RequestBody(content = @Content(schema = @Schema(implementation = ResumeRequest.class)))
    @interface TakesSeenHolds {}

    @Schema(example = "{}")
    record ResumeRequest(
            @Schema(description = "The holds as you have read them. If they have changed since, the answer is 409.")
            @Size(max = 10_000)
            @Nullable
            List<@NotNull Hold> holds) {
        @Nullable
        SeenHolds seen() {
            return holds == null ? null : new SeenHolds(holds);
        }
    }

    /** {@code storeUp} is false while the process that answers cannot write to the store. */
    record FleetStatus(@Nullable Hold hold, List<Hold> holds, boolean storeUp) {}

    private final Fleet fleet;
    private final Journal journal;
    private final Pools pools;

    HoldController(Fleet fleet, Journal journal, Pools pools) {
        this.journal = journal;
        this.fleet = fleet;
        this.pools = pools;
    }

    @PostMapping("/robots/{id}/hold")
    @Operation(operationId = "holdRobot", summary = "Stop a robot's mission as a pause does, and start nothing")
    @TakesReason
    Mono<RobotView> hold(@PathVariable String id, ServerWebExchange exchange, @Nullable Principal caller) {
        return hold(id, Hold.Kind.OPERATOR, exchange, caller);
    }

    @PostMapping("/robots/{id}/drain")
    @Operation(operationId = "drainRobot", summary = "Let a robot finish its mission, and start no other")
    @TakesReason
    Mono<RobotView> drain(@PathVariable String id, ServerWebExchange exchange, @Nullable Principal caller) {
        return hold(id, Hold.Kind.DRAIN, exchange, caller);
    }

    @PostMapping("/robots/{id}/resume")
    @Operation(operationId = "resumeRobot", summary = "Lift a robot's own holds")
    @TakesSeenHolds
    Mono<RobotView> resume(@PathVariable String id, ServerWebExchange exchange, @Nullable Principal caller) {
        return Bodies.optional(exchange, pools.renderer(), ResumeRequest.class)
                .flatMap(request ->
                        Replies.asCaller(exchange, by -> fleet.call(new RobotCall.ResumeRobot(id, request.seen(), by))))
                .map(robot -> RobotController.shownTo(caller, robot));
    }

    @GetMapping("/fleet")
    @Operation(operationId = "getFleet", summary = "Get the fleet's hold, and whether the store is up")
    Mono<FleetStatus> fleet() {
        return Replies.of(fleet.call(FleetHold.GET))
                .map(view -> new FleetStatus(view.hold(), view.holds(), journal.isHealthy()));
    }

    @PostMapping("/fleet/hold")
    @Operation(operationId = "holdFleet", summary = "Hold every robot, also those that are added later")
    @TakesReason
    Mono<FleetView> holdFleet(ServerWebExchange exchange) {
        return reason(exchange)
                .flatMap(reason -> Replies.asCaller(exchange, by -> {
                    LOG.warn("The fleet is held by {}", StringUtils.normalizeSpace(by));
                    return fleet.call(FleetHold.set(
                            new Hold(Hold.Kind.FLEET, reason, by, Instant.now().truncatedTo(ChronoUnit.MILLIS))));
                }));
    }

    @PostMapping("/fleet/resume")
    @Operation(operationId = "resumeFleet", summary = "Lift the fleet's hold, and every robot's hold after an outage")
    @TakesSeenHolds
    Mono<FleetView> resumeFleet(ServerWebExchange exchange) {
        return Bodies.optional(exchange, pools.renderer(), ResumeRequest.class)
                .flatMap(request -> Replies.asCaller(exchange, by -> {
                    LOG.info("{} asks to resume the fleet", StringUtils.normalizeSpace(by));
                    return fleet.call(FleetHold.resume(request.seen()));
                }));
    }

    private Mono<RobotView> hold(String id, Hold.Kind kind, ServerWebExchange exchange, @Nullable Principal caller) {
        return reason(exchange)
                .flatMap(reason ->
                        Replies.asCaller(exchange, by -> fleet.call(new RobotCall.HoldRobot(id, kind, reason, by))))
                .map(robot -> RobotController.shownTo(caller, robot));
    }

    /** A body that cannot be read costs the hold its reason. It must not keep robots from stopping. */
    private Mono<String> reason(ServerWebExchange exchange) {
        return Bodies.optional(exchange, pools.renderer(), HoldRequest.class)
                .map(request -> requireNonNullElse(request.reason(), ""))
                .onErrorReturn(NoRoom.class, "There was no memory to read the reason.")
                .onErrorResume(
                        failure -> failure instanceof JsonBody.Invalid || failure instanceof ResponseStatusException,
                        failure -> Mono.just(
                                "The reason could not be read. Send a short one as application/json: {\"reason\": \"...\"}."));
    }
}
