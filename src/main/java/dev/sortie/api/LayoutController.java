package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Refusal;
import dev.sortie.executor.Pools;
import dev.sortie.layout.LayoutPlan;
import dev.sortie.layout.Layouts;
import dev.sortie.layout.PlantLayout;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.concurrent.Executor;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

@RestController
@RequestMapping("/layouts")
@Tag(name = "Layouts")
class LayoutController {
    private static final String EXAMPLE = """
            {"layouts": [{"layoutId": "hall",
              "nodes": [
                {"nodeId": "A", "mapId": "hall", "nodePosition": {"x": 0, "y": 0}, "vehicleTypeNodeProperties": [{"vehicleTypeId": "acme.tug"}]},
                {"nodeId": "B", "mapId": "hall", "nodePosition": {"x": 2, "y": 0}, "vehicleTypeNodeProperties": [{"vehicleTypeId": "acme.tug"}]}],
              "edges": [
                {"edgeId": "A-B", "startNodeId": "A", "endNodeId": "B", "vehicleTypeEdgeProperties": [{"vehicleTypeId": "acme.tug", "rotationAllowed": true}]}]}]}
            """;

    record LayoutView(String name, int nodes, int edges, List<String> stations, List<String> vehicleTypes) {}

    private final Layouts layouts;
    private final Scheduler reader;
    private final Executor compiler;

    LayoutController(Layouts layouts, Pools pools) {
        this.layouts = layouts;
        reader = Schedulers.fromExecutor(pools.reader());
        compiler = pools.compiler();
    }

    @GetMapping
    @Operation(operationId = "listLayouts", summary = "List the layouts")
    Mono<Replies.Items<Layouts.Listed>> list() {
        return Mono.fromCallable(() -> new Replies.Items<>(layouts.list())).subscribeOn(reader);
    }

    @GetMapping("/{name}")
    @Operation(operationId = "getLayout", summary = "Get a layout's LIF file as it was stored")
    @ApiResponse(responseCode = "200", description = "The file.", content = @Content(schema = @Schema(type = "object")))
    Mono<Void> get(@PathVariable String name, ServerWebExchange exchange) {
        return Mono.fromCallable(() -> layouts.text(name).getBytes(UTF_8))
                .subscribeOn(reader)
                .flatMap(file -> {
                    RequestLimits.memory(exchange).add(file.length);
                    exchange.getResponse().getHeaders().setContentType(MediaType.APPLICATION_JSON);
                    return exchange.getResponse().writeWith(Replies.slices(exchange.getResponse(), file));
                });
    }

    @GetMapping("/{name}/plan")
    @Operation(operationId = "getLayoutPlan", summary = "Get a layout's nodes, edges and stations, for drawing")
    Mono<LayoutPlan> plan(@PathVariable String name) {
        return Mono.fromCallable(() -> LayoutPlan.of(layouts.get(name))).subscribeOn(reader);
    }

    @PutMapping("/{name}")
    @Operation(
            operationId = "putLayout",
            summary = "Store or replace a layout. Orders that are under way keep their route")
    @TakesJson(@Content(schema = @Schema(type = "object", description = "A LIF file.", example = EXAMPLE)))
    Mono<ResponseEntity<LayoutView>> put(@PathVariable String name, ServerWebExchange exchange) {
        return Replies.caller(exchange)
                .flatMap(by -> Bodies.json(exchange, compiler, LayoutController::text)
                        .map(text -> layouts.put(name, text, by)))
                .map(put -> Replies.stored(put.created(), view(name, put.layout())));
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(operationId = "deleteLayout", summary = "Delete a layout")
    Mono<Void> delete(@PathVariable String name) {
        return Mono.<Void>fromRunnable(() -> layouts.delete(name)).subscribeOn(reader);
    }

    private static String text(byte[] body) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
        } catch (CharacterCodingException e) {
            throw Refusal.invalid("The layout has bytes that are not UTF-8. Save the file as UTF-8.");
        }
    }

    private static LayoutView view(String name, PlantLayout layout) {
        return new LayoutView(
                name,
                layout.nodes(),
                layout.edges(),
                layout.stations(),
                List.copyOf(layout.roadmaps().keySet()));
    }
}
