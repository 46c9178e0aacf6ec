package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.engine.Programs;
import dev.sortie.history.History;
import dev.sortie.treetest.SavedTests;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.ContentDisposition;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "History")
class SavedTestController {
    private final History history;
    private final Programs programs;
    private final Simulations simulations;

    SavedTestController(History history, Programs programs, Simulations simulations) {
        this.history = history;
        this.programs = programs;
        this.simulations = simulations;
    }

    @GetMapping("/missions/{id}/test")
    @Operation(operationId = "getMissionAsTest", summary = "Get an ended mission as a file for sortie test")
    @ApiResponse(
            responseCode = "200",
            description = "A test that passes.",
            headers = @Header(name = "Content-Disposition", description = "The name of the file."),
            content = @Content(mediaType = MediaType.APPLICATION_YAML_VALUE, schema = @Schema(type = "string")))
    @ApiResponse(
            responseCode = "409",
            description = "The mission has not ended, or its record cannot be made into a test.")
    Mono<ResponseEntity<byte[]>> test(@PathVariable String id, ServerWebExchange exchange) {
        return simulations
                .run(() -> SavedTests.write(history.run(id), programs).getBytes(UTF_8))
                .map(yaml -> {
                    RequestLimits.memory(exchange).add(2L * yaml.length);
                    return ResponseEntity.ok()
                            .contentType(new MediaType(MediaType.APPLICATION_YAML, UTF_8))
                            .headers(headers -> headers.setContentDisposition(ContentDisposition.attachment()
                                    .filename(id + ".test.yaml")
                                    .build()))
                            .body(yaml);
                });
    }
}
