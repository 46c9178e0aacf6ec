package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds what a {@link Client} sends and gets against the service's OpenAPI description. A request must fit only if the
 * service has accepted it. A reply may have no field that the description lacks.
 */
public final class ApiContract {
    private static final String HELP = "See \"What a route declares\" in docs/architecture.md.";
    private static final JsonMapper JSON = new JsonMapper();
    private static final Pattern OUTSIDE =
            Pattern.compile("/(|favicon.ico|(actuator|console|docs|openapi|swagger-ui|webjars).*)");
    private static final Set<Integer> NO_SUCH_ROUTE = Set.of(400, 401, 403, 404, 405, 429);

    /** Tests of limits send bodies that would take long to check, and add nothing. */
    private static final int LARGEST_CHECKED = 1 << 20;

    private final JsonNode description;
    private final List<PathPattern> paths;
    private final SchemaRegistry registry = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            builder -> builder.schemaRegistryConfig(
                    SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));
    private final Map<JsonNode, Schema> schemas = new ConcurrentHashMap<>();

    public ApiContract(JsonNode published) {
        description = JSON.readTree(published.toString().replace("#/components/schemas/", "#/$defs/"));
        for (JsonNode schema : description.at("/components/schemas")) {
            ((ObjectNode) schema).remove("discriminator");
            if (schema.has("properties")) {
                ((ObjectNode) schema).put("additionalProperties", false);
            }
        }
        paths = description.get("paths").propertyNames().stream()
                .map(PathPatternParser.defaultInstance::parse)
                .sorted(PathPattern.SPECIFICITY_COMPARATOR)
                .toList();
    }

    void check(String method, String target, String contentType, byte[] body, Client.Reply reply) {
        String call = method + " " + StringUtils.abbreviate(target, 200) + " gave " + reply.status();
        UriComponents uri = UriComponentsBuilder.fromUriString(target).build();
        JsonNode operation = operation(method, uri.getPath());
        if (operation == null) {
            boolean outside =
                    OUTSIDE.matcher(uri.getPath()).matches() || method.equals("HEAD") || method.equals("OPTIONS");
            assertThat(outside || NO_SUCH_ROUTE.contains(reply.status()))
                    .as("%s, and is not described. %s", call, HELP)
                    .isTrue();
            return;
        }
        checkReply(call, operation, reply);
        if (reply.status() < 300) {
            uri.getQueryParams().forEach((name, values) -> checkParameter(call, operation, name, values));
            checkBody(call, operation, contentType, body);
        }
    }

    /** Checks the events of a stream. */
    Consumer<Events.Event> events(String target) {
        JsonNode schema = operation(
                        "GET",
                        UriComponentsBuilder.fromUriString(target).build().getPath())
                .at("/responses/200/content/text~1event-stream/schema");
        return event -> validate(
                "An event of " + target,
                schema,
                JSON.createObjectNode()
                        .put("id", Long.toString(event.id()))
                        .put("event", event.type())
                        .set("data", event.data()));
    }

    private JsonNode operation(String method, String path) {
        return paths.stream()
                .filter(pattern -> pattern.matches(PathContainer.parsePath(path)))
                .map(pattern ->
                        description.get("paths").get(pattern.getPatternString()).get(method.toLowerCase(Locale.ROOT)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private void checkReply(String call, JsonNode operation, Client.Reply reply) {
        JsonNode described = operation.get("responses").get(Integer.toString(reply.status()));
        assertThat(described)
                .as("%s, which is not described. %s %s", call, HELP, StringUtils.abbreviate(reply.text(), 300))
                .isNotNull();
        if (described.has("$ref")) {
            described = description.at(described.get("$ref").asString().substring(1));
        }
        if (!described.has("content")) {
            assertThat(reply.text()).as(call).isEmpty();
            return;
        }
        String type = mediaType(reply.headers().firstValue("Content-Type").orElse(""));
        JsonNode schema = described.get("content").path(type).get("schema");
        assertThat(schema)
                .as("%s as '%s', which is not described. %s", call, type, HELP)
                .isNotNull();
        if (type.endsWith("ndjson")) {
            reply.text().lines().limit(2000).forEach(line -> validate(call, schema, JSON.readTree(line)));
        } else if (type.endsWith("json") && reply.text().length() <= LARGEST_CHECKED) {
            validate(call, schema, reply.json());
        }
    }

    private void checkParameter(String call, JsonNode operation, String name, List<String> values) {
        JsonNode schema = operation
                .path("parameters")
                .valueStream()
                .filter(parameter -> parameter.get("in").asString().equals("query")
                        && parameter.get("name").asString().equals(name))
                .map(parameter -> parameter.get("schema"))
                .findFirst()
                .orElse(null);
        assertThat(schema)
                .as("%s, but '%s' is not described. %s", call, name, HELP)
                .isNotNull();
        JsonNode each = schema.has("items") ? schema.get("items") : schema;
        boolean isText = !Set.of("integer", "number", "boolean")
                .contains(each.path("type").asString(""));
        values.stream()
                .filter(StringUtils::isNotEmpty)
                .map(value -> UriUtils.decode(value, UTF_8))
                .flatMap(value -> schema.has("items") ? Stream.of(value.split(",")) : Stream.of(value))
                .forEach(value -> validate(
                        call + " for '" + name + "'", each, isText ? JSON.valueToTree(value) : JSON.readTree(value)));
    }

    private void checkBody(String call, JsonNode operation, String contentType, byte[] body) {
        if (body.length == 0) {
            assertThat(operation.at("/requestBody/required").asBoolean(false))
                    .as("%s without the required body", call)
                    .isFalse();
            return;
        }
        String type = mediaType(contentType).replace("text/xml", "application/xml");
        JsonNode schema = operation.at("/requestBody/content").path(type).get("schema");
        assertThat(schema)
                .as("%s for a body of '%s', which is not described. %s", call, type, HELP)
                .isNotNull();
        if (type.endsWith("json") && body.length <= LARGEST_CHECKED) {
            validate(call + " for its body", schema, JSON.readTree(body));
        }
    }

    private void validate(String what, JsonNode schema, JsonNode value) {
        Schema compiled = schemas.computeIfAbsent(
                schema,
                unused -> registry.getSchema(
                        ((ObjectNode) schema.deepCopy()).set("$defs", description.at("/components/schemas"))));
        List<?> errors = compiled.validate(value);
        assertThat(errors)
                .as(() -> what + ", which does not fit the description. " + HELP + " "
                        + StringUtils.abbreviate(value.toString(), 1000))
                .isEmpty();
    }

    private static String mediaType(String header) {
        return StringUtils.substringBefore(String.valueOf(header), ";").strip().toLowerCase(Locale.ROOT);
    }
}
