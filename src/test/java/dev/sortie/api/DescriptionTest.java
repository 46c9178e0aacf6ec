package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.api.schema.TypeSchemas;
import dev.sortie.testing.ApiContract;
import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Service;
import io.swagger.v3.oas.annotations.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The OpenAPI description is complete, and its examples work. Every other test of the API checks that it is true. */
class DescriptionTest {
    /** A failed mission for a retry, a paused one for another tree, and so on. Others get one that waits for an answer. */
    private static final Map<String, String> NEEDS_STATE = Map.of(
            "retryMission",
            "FAILED",
            "getMissionAsTest",
            "FAILED",
            "replaceMissionTree",
            "PAUSED",
            "updateMission",
            "QUEUED");

    private record Route(String method, String path, JsonNode operation) {
        String id() {
            return operation.get("operationId").asString();
        }
    }

    private static Service service;
    private static Client api;
    private static JsonNode description;
    private static List<Route> routes;

    /** The examples hold and resume the fleet, so they get a service of their own. */
    @BeforeAll
    static void start() {
        service = new Service();
        api = service.client();
        description = api.get("/openapi").expect(200);
        routes = description
                .get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method ->
                                new Route(method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue())))
                .toList();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void everyRouteIsDescribedUnderAnIdOfItsOwn() {
        List<String> declared = service
                .context()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .values()
                .stream()
                .filter(handler -> handler.getBeanType().getName().startsWith("dev.sortie."))
                .map(handler -> {
                    Operation operation = handler.getMethodAnnotation(Operation.class);
                    assertThat(operation).as("the @Operation of %s", handler).isNotNull();
                    assertThat(operation.operationId())
                            .as("the operationId of %s", handler)
                            .matches("[a-z]+([A-Z][a-z]+)+");
                    assertThat(operation.summary())
                            .as("the summary of %s", handler)
                            .isNotEmpty();
                    return operation.operationId();
                })
                .toList();

        assertThat(routes).extracting(Route::id).doesNotHaveDuplicates().containsExactlyInAnyOrderElementsOf(declared);
        assertThat(description.findValuesAsString(TypeSchemas.UNDESCRIBED)).isEmpty();
        assertThat(description.findValuesAsString("$ref"))
                .allSatisfy(reference -> assertThat(
                                description.at(reference.substring(1)).isObject())
                        .as(reference)
                        .isTrue());
    }

    /** Generated clients are written against these names. Add a new operation to the file, and never change a line. */
    @Test
    void theOperationsKeepTheirIds() throws IOException {
        assertThat(routes)
                .extracting(route -> route.id() + " " + route.method() + " " + route.path())
                .containsExactlyInAnyOrderElementsOf(
                        Files.readAllLines(Path.of("src/test/resources/api/operations.txt")));
    }

    /** Springdoc builds it anew for each language and format. */
    @Test
    void itIsTheSameForEveryone() {
        assertThat(api.with("Accept-Language", "de").get("/openapi").expect(200))
                .isEqualTo(description);
        assertThat(api.get("/openapi.yaml").text())
                .contains("operationId: submitMission")
                .doesNotContain("x-route");
    }

    @Test
    void theTokenIsOptionalWhereAnyoneMayAsk() {
        assertThat(routes)
                .filteredOn(route -> route.operation().has("security"))
                .extracting(route -> route.id() + " " + route.operation().get("security"))
                .containsExactly("getIdentity [{},{\"token\":[]}]");
    }

    @Test
    void fieldsAreRequiredAndNullableAsTheirTypesSay() {
        JsonNode mission = description.at("/components/schemas/Mission");
        assertThat(mission.get("required").toString())
                .contains("\"id\"", "\"robot\"", "\"ticks\"")
                .doesNotContain("retryOf");
        assertThat(mission.at("/properties/robot/type").toString()).isEqualTo("[\"string\",\"null\"]");
        assertThat(mission.at("/properties/retryOf/type").asString()).isEqualTo("string");
        assertThat(description.at("/components/schemas/AnswerRequest/required").toString())
                .isEqualTo("[\"answer\"]");
    }

    @Test
    void theTestsClientNoticesAReplyThatDoesNotFit() {
        JsonNode changed = description.deepCopy();
        ((ObjectNode) changed.at("/components/schemas/FleetStatus/properties")).remove("hold");
        ((ObjectNode) changed.at("/paths/~1missions~1{id}/get/responses")).remove("404");
        ((ObjectNode) changed.get("paths")).remove("/robots");
        Client strict = api.checkedBy(new ApiContract(changed));

        assertThatThrownBy(() -> strict.get("/fleet")).hasMessageContaining("does not fit");
        assertThatThrownBy(() -> strict.get("/missions/none")).hasMessageContaining("404, which is not described");
        assertThatThrownBy(() -> strict.get("/robots")).hasMessageContaining("is not described");
    }

    /** As "Try it out" sends them: with each parameter's example or default, and with each form of the body. */
    @Test
    void everyExampleWorks() {
        List<String> order = List.of("PUT", "GET", "POST", "PATCH", "DELETE");
        routes.stream()
                .sorted(Comparator.comparingInt(route -> order.indexOf(route.method())))
                .forEach(route -> {
                    JsonNode bodies = route.operation().at("/requestBody/content");
                    if (bodies.isMissingNode()) {
                        tryOut(route, null, "");
                    }
                    // For a form, the user picks a file.
                    bodies.propertyStream()
                            .filter(body -> !body.getKey().startsWith("multipart/"))
                            .forEach(body -> {
                                JsonNode example = body.getValue().get("example");
                                assertThat(example)
                                        .as("the example of %s as %s", route.id(), body.getKey())
                                        .isNotNull();
                                tryOut(
                                        route,
                                        body.getKey(),
                                        example.isString() ? example.asString() : example.toString());
                            });
                });
    }

    private static void tryOut(Route route, String type, String body) {
        if (route.id().equals("releaseResource")) {
            String leaves =
                    "<WithResource name='example'><Sequence><ScanArea ms='1'/><AlwaysFailure/></Sequence></WithResource>";
            api.awaitState(api.submit(Client.tree(leaves), "robot=sim-1&overrideHold=true"), "FAILED");
            api.awaitAt(
                    "/resources/example",
                    resource -> resource.at("/holders/0/kept").asBoolean(false));
        }
        String path = route.path();
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (JsonNode parameter : route.operation().path("parameters")) {
            String name = parameter.get("name").asString();
            JsonNode value = parameter.has("example")
                    ? parameter.get("example")
                    : parameter.get("schema").get("default");
            if (parameter.get("in").asString().equals("path")) {
                path = path.replace(
                        "{" + name + "}",
                        value != null ? value.asString() : mission(NEEDS_STATE.getOrDefault(route.id(), "RUNNING")));
            } else if (value != null) {
                query.add(name + "=" + value.asString());
            }
        }
        if (route.operation().at("/responses/200/content").has("text/event-stream")) {
            try (Events events = api.events(path + query)) {
                assertThat(events.next().type()).isEqualTo("snapshot");
            }
        } else {
            Client.Reply reply = api.send(route.method(), path + query, type, body.getBytes(UTF_8));
            assertThat(reply.status())
                    .as("%s as %s: %s", route.id(), type, reply.text())
                    .isBetween(200, 204);
        }
    }

    private static String mission(String state) {
        if (state.equals("QUEUED")) {
            api.post("/robots/sim-2/drain").expect(200);
        }
        String id = api.submit(
                state.equals("FAILED") ? Client.tree("<AlwaysFailure/>") : RequestDescription.EXAMPLE_TREE,
                state.equals("QUEUED") ? "robot=sim-2" : "");
        if (state.equals("RUNNING") || state.equals("PAUSED")) {
            api.awaitAt("/missions/" + id, mission -> !mission.get("questions").isEmpty());
        }
        if (state.equals("PAUSED")) {
            api.post("/missions/" + id + "/pause").expect(200);
        }
        api.awaitState(id, state);
        return id;
    }
}
