package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.api.security.Caller;
import dev.sortie.api.security.Role;
import dev.sortie.common.Labels;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.GetRobots;
import dev.sortie.fleet.RobotCall;
import dev.sortie.memory.Work;
import dev.sortie.model.RobotView;
import dev.sortie.request.JsonBody;
import dev.sortie.robot.IdleTree;
import dev.sortie.robot.RobotSpec;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping("/robots")
@Tag(name = "Robots")
class RobotController {
    private static final int MAX_BODY_BYTES = 256 << 10;

    @Schema(example = "{\"adapter\": \"sim\"}")
    record RobotRequest(
            @Schema(description = "http, grpc, vda5050, sim or a plug-in's name.") @NotBlank
            String adapter,

            @Schema(description = "Left out for a simulated robot and for one that dials in.") @Nullable
            String url,

            @Schema(description = "Never shown back.") @Nullable
            String token,

            RobotSpec.@Nullable Tls tls,

            @Schema(description = "For vda5050 or a plug-in's adapter. Never shown back.") @Nullable
            Map<String, @NotNull String> options,

            @Schema(
                    description = "Whether a failed mission holds the queue back.",
                    allowableValues = {"hold", "continue"})
            @Nullable
            String afterFailure,

            @Schema(description = "For pools to choose it by.") @Nullable
            Map<String, @NotNull String> labels,

            @Schema(description = "The library tree that it runs when it has nothing else.") @Nullable
            IdleTree idle) {
        RobotSpec spec(String id) {
            return new RobotSpec(
                    id,
                    adapter,
                    StringUtils.trimToNull(url),
                    StringUtils.trimToNull(token),
                    tls,
                    requireNonNullElse(options, Map.of()),
                    afterFailure,
                    Labels.of(labels),
                    idle);
        }

        @Override
        public String toString() {
            return "RobotRequest";
        }
    }

    @Schema(example = "{\"actions\": []}")
    record ReleaseRequest(
            @Schema(
                    description =
                            "The ids from unconfirmedCancels. Only a robot's first such stop can be released without them.")
            @Nullable
            List<@NotNull String> actions) {}

    private final Fleet fleet;
    private final Pools pools;

    RobotController(Fleet fleet, Pools pools) {
        this.pools = pools;
        this.fleet = fleet;
    }

    @GetMapping
    @Operation(operationId = "listRobots", summary = "List the robots")
    Mono<Replies.Items<RobotView>> list(@Nullable Principal caller) {
        return Replies.of(fleet.call(GetRobots.ALL))
                .map(robots -> new Replies.Items<>(
                        robots.stream().map(robot -> shownTo(caller, robot)).toList()));
    }

    @GetMapping("/{id}")
    @Operation(operationId = "getRobot", summary = "Get a robot's link, telemetry, mission and queue")
    Mono<RobotView> get(@PathVariable String id, @Nullable Principal caller) {
        return Replies.of(fleet.call(new RobotCall.GetRobot(id))).map(robot -> shownTo(caller, robot));
    }

    @PutMapping("/{id}")
    @Operation(operationId = "putRobot", summary = "Add or change a robot")
    @TakesJson(@Content(schema = @Schema(implementation = RobotRequest.class)))
    Mono<ResponseEntity<RobotView>> put(@PathVariable String id, ServerWebExchange exchange) {
        return Bodies.json(exchange, pools.compiler(), body -> spec(id, body))
                .flatMap(robot -> Replies.asCaller(exchange, by -> fleet.call(new RobotCall.PutRobot(robot, by, null))))
                .map(registered -> Replies.stored(registered.created(), registered.robot()));
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(operationId = "deleteRobot", summary = "Delete a robot that has no missions")
    Mono<Void> delete(@PathVariable String id, ServerWebExchange exchange) {
        return Replies.asCaller(exchange, by -> fleet.call(new RobotCall.DeleteRobot(id, by)))
                .then();
    }

    @PostMapping("/{id}/release")
    @Operation(
            operationId = "releaseRobot",
            summary = "Vouch that a robot has stopped what it did not confirm, so that it takes work again")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content = @Content(schema = @Schema(implementation = ReleaseRequest.class)))
    Mono<RobotView> release(@PathVariable String id, ServerWebExchange exchange, @Nullable Principal caller) {
        return Bodies.optional(exchange, pools.renderer(), ReleaseRequest.class)
                .flatMap(request -> Replies.asCaller(
                        exchange, by -> fleet.call(new RobotCall.ReleaseRobot(id, request.actions(), by))))
                .map(robot -> shownTo(caller, robot));
    }

    static RobotView shownTo(@Nullable Principal caller, RobotView robot) {
        return Caller.has(caller, Role.ADMIN) ? robot : robot.withoutUrl();
    }

    private static RobotSpec spec(String id, byte[] body) {
        if (body.length > MAX_BODY_BYTES) {
            throw new ResponseStatusException(
                    HttpStatus.CONTENT_TOO_LARGE,
                    "A robot's settings are larger than the limit of " + (MAX_BODY_BYTES >> 10) + " KiB.");
        }
        RobotSpec spec = JsonBody.read(body, RobotRequest.class).spec(id);
        Work.handToLoop(spec.options().size());
        Work.mostlyDone();
        return spec;
    }
}
