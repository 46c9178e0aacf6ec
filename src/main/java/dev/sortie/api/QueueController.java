package dev.sortie.api;

import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.MoveMission;
import dev.sortie.model.MissionView;
import dev.sortie.model.PoolRule;
import dev.sortie.request.JsonBody;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Missions")
class QueueController {
    @Schema(example = "{\"priority\": 5}")
    record MoveRequest(
            @Schema(description = "The robot whose queue it joins.") @Nullable
            String robot,

            @Schema(description = "The robots that may take it, in place of robot.") @Nullable
            PoolRule pool,

            @Nullable Integer priority) {}

    private final Fleet fleet;
    private final Pools pools;

    QueueController(Fleet fleet, Pools pools) {
        this.fleet = fleet;
        this.pools = pools;
    }

    @PatchMapping("/missions/{id}")
    @Operation(operationId = "updateMission", summary = "Give a queued mission another robot, pool or priority")
    @TakesJson(@Content(schema = @Schema(implementation = MoveRequest.class)))
    Mono<MissionView> move(@PathVariable String id, ServerWebExchange exchange) {
        return Bodies.json(exchange, pools.renderer(), body -> JsonBody.read(body, MoveRequest.class))
                .flatMap(request -> Replies.asCaller(exchange, by -> fleet.call(move(id, request, by))));
    }

    private static MoveMission move(String id, MoveRequest request, String by) {
        String robot = StringUtils.trimToNull(request.robot());
        MissionRequest.requireOnePlace(robot, request.pool());
        if (ObjectUtils.allNull(robot, request.pool(), request.priority())) {
            throw new JsonBody.Invalid("The request changes nothing. Give 'robot', 'pool' or 'priority'.");
        }
        return new MoveMission(id, robot, request.pool(), request.priority(), by);
    }
}
