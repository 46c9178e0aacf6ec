package dev.sortie.api;

import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.MissionCall;
import dev.sortie.model.Blackboards;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** What {@code sortie monitor} needs besides a mission's events. */
@RestController
@RequestMapping("/missions/{id}")
@Tag(name = "Missions")
class MonitorController {
    private final Fleet fleet;

    MonitorController(Fleet fleet) {
        this.fleet = fleet;
    }

    @GetMapping("/tree/xml")
    @Operation(
            operationId = "getMissionTreeXml",
            summary = "Get a mission's tree as BehaviorTree.CPP gives it to Groot2, with each node's id as _uid")
    @ApiResponse(
            responseCode = "200",
            description = "One BehaviorTree for each use of a subtree.",
            content = @Content(mediaType = MediaType.APPLICATION_XML_VALUE, schema = @Schema(type = "string")))
    Mono<ResponseEntity<Object>> treeXml(@PathVariable String id, ServerWebExchange exchange) {
        return Replies.of(fleet.call(new MissionCall.GetTreeXml(id))).map(xml -> Replies.xml(exchange, xml));
    }

    @GetMapping("/blackboard")
    @Operation(
            operationId = "getMissionBlackboard",
            summary = "Get the entries of a mission's main tree and of its subtrees")
    Mono<Blackboards> blackboards(@PathVariable String id) {
        return Replies.of(fleet.call(new MissionCall.GetBlackboards(id)));
    }
}
