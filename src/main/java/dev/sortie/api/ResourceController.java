package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.ResourceCall;
import dev.sortie.model.ResourceView;
import dev.sortie.resource.Resources;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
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
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping("/resources")
@Tag(name = "Resources")
class ResourceController {
    @Schema(example = "{\"capacity\": 1}")
    record ResourceRequest(
            @Schema(defaultValue = "1", description = "How many robots may be in it at once.")
            @Min(1)
            @Max(Resources.MAX_CAPACITY)
            @Nullable
            Integer capacity) {}

    @Schema(example = "{\"robot\": \"sim-1\"}")
    record ResourceReleaseRequest(
            @Schema(description = "The robot that has left. Needed if several keep the resource.") @Nullable
            String robot,

            @Schema(description = "The holder's mission, so that a late request ends no later grant.") @Nullable
            String mission) {}

    private final Fleet fleet;
    private final Pools pools;

    ResourceController(Fleet fleet, Pools pools) {
        this.fleet = fleet;
        this.pools = pools;
    }

    @GetMapping
    @Operation(operationId = "listResources", summary = "List the resources")
    Mono<Replies.Items<ResourceView>> list() {
        return Replies.of(fleet.call(new ResourceCall.GetResources())).map(Replies.Items::new);
    }

    @GetMapping("/{name}")
    @Operation(operationId = "getResource", summary = "Get who holds a resource and who waits for it")
    Mono<ResourceView> get(@PathVariable String name) {
        return Replies.of(fleet.call(new ResourceCall.GetResource(name)));
    }

    @PutMapping("/{name}")
    @Operation(operationId = "putResource", summary = "Add a resource, or change its capacity")
    @RequestBody(content = @Content(schema = @Schema(implementation = ResourceRequest.class)))
    Mono<ResponseEntity<ResourceView>> put(@PathVariable String name, ServerWebExchange exchange) {
        return Bodies.optional(exchange, pools.renderer(), ResourceRequest.class)
                .flatMap(request -> Replies.of(
                        fleet.call(new ResourceCall.PutResource(name, requireNonNullElse(request.capacity(), 1)))))
                .map(stored -> Replies.stored(stored.created(), stored.resource()));
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(operationId = "deleteResource", summary = "Delete a resource that nobody holds or waits for")
    Mono<Void> delete(@PathVariable String name) {
        return Replies.of(fleet.call(new ResourceCall.DeleteResource(name))).then();
    }

    @PostMapping("/{name}/release")
    @Operation(operationId = "releaseResource", summary = "Vouch that a robot has left a resource that stayed with it")
    @RequestBody(content = @Content(schema = @Schema(implementation = ResourceReleaseRequest.class)))
    Mono<ResourceView> release(@PathVariable String name, ServerWebExchange exchange) {
        return Bodies.optional(exchange, pools.renderer(), ResourceReleaseRequest.class)
                .flatMap(request -> Replies.asCaller(
                        exchange,
                        by -> fleet.call(
                                new ResourceCall.ReleaseResource(name, request.robot(), request.mission(), by))));
    }
}
