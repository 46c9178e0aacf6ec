package dev.sortie.api;

import static dev.sortie.api.schema.TypeSchemas.Direction.REPLY;
import static dev.sortie.api.schema.TypeSchemas.plain;

import dev.sortie.api.schema.TypeSchemas;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import reactor.core.publisher.Mono;

/** Describes how one route answers when it succeeds: by its annotations if it has any, and else by its return type. */
final class ReplyDescription {
    private static final String JSON = "application/json";

    private final TypeSchemas schemas;
    private final Method route;
    private final ApiResponses replies = new ApiResponses();

    ReplyDescription(TypeSchemas schemas, Method route) {
        this.schemas = schemas;
        this.route = route;
    }

    ApiResponses write() {
        SendsEvents stream = route.getAnnotation(SendsEvents.class);
        if (stream != null) {
            add(
                    "200",
                    "Server-sent events. The schema is that of one event, whose data is JSON.",
                    "text/event-stream",
                    events(stream));
        }
        AnnotatedElementUtils.findMergedRepeatableAnnotations(
                        route, io.swagger.v3.oas.annotations.responses.ApiResponse.class)
                .forEach(this::addDeclared);
        if (replies.keySet().stream().noneMatch(status -> status.startsWith("2"))) {
            addReturned();
        }
        return replies;
    }

    private void addDeclared(io.swagger.v3.oas.annotations.responses.ApiResponse said) {
        ApiResponse reply = new ApiResponse().description(said.description());
        Content bodies = new Content();
        for (var content : said.content()) {
            var body = content.schema();
            Schema<?> schema = body.implementation() != Void.class
                    ? schemas.of(body.implementation(), REPLY)
                    : plain(StringUtils.defaultIfEmpty(body.type(), "string"))
                            .format(StringUtils.trimToNull(body.format()));
            bodies.addMediaType(
                    StringUtils.defaultIfEmpty(content.mediaType(), JSON),
                    new MediaType().schema(body.type().equals("object") ? schema.additionalProperties(true) : schema));
        }
        if (bodies.isEmpty() && !said.responseCode().equals("204")) {
            boolean succeeds = said.responseCode().startsWith("2");
            bodies = succeeds ? content(JSON, returned()) : ErrorDescription.problem(schemas);
        }
        for (var header : said.headers()) {
            reply.addHeaderObject(
                    header.name(),
                    new Header().description(header.description()).schema(plain("string")));
        }
        replies.addApiResponse(said.responseCode(), reply.content(bodies.isEmpty() ? null : bodies));
    }

    private void addReturned() {
        ResponseStatus fixed = route.getAnnotation(ResponseStatus.class);
        HttpStatus status = fixed == null ? HttpStatus.OK : fixed.value();
        if (status == HttpStatus.NO_CONTENT) {
            replies.addApiResponse("204", new ApiResponse().description("Done."));
        } else if (route.isAnnotationPresent(PutMapping.class)
                && route.getGenericReturnType().getTypeName().contains(ResponseEntity.class.getName())) {
            add("200", "It was there already.", JSON, returned());
            add("201", "It is new.", JSON, returned());
        } else {
            add(Integer.toString(status.value()), status.getReasonPhrase(), JSON, returned());
        }
    }

    private Schema<?> returned() {
        ResolvableType type = ResolvableType.forMethodReturnType(route);
        while (type.toClass() == Mono.class || type.toClass() == ResponseEntity.class) {
            type = type.getGeneric(0);
        }
        Schema<?> schema = schemas.of(type, REPLY);
        if (!type.toClass().isRecord()) {
            schema.addExtension(
                    TypeSchemas.UNDESCRIBED, route.getName() + " returns no record, and has no @ApiResponse");
        }
        return schema;
    }

    private Schema<?> events(SendsEvents stream) {
        Map<String, Schema<?>> events = new LinkedHashMap<>();
        for (SendsEvents.Event event : stream.events()) {
            events.put(
                    event.name(),
                    plain("object")
                            .addProperty("id", plain("string").pattern("^[0-9]+$"))
                            .addProperty("data", schemas.of(event.data(), REPLY))
                            .addRequiredItem("id")
                            .addRequiredItem("data"));
        }
        return schemas.choice(stream.name(), "event", events);
    }

    private void add(String status, String description, String type, Schema<?> schema) {
        replies.addApiResponse(
                status, new ApiResponse().description(description).content(content(type, schema)));
    }

    static Content content(String type, Schema<?> schema) {
        return new Content().addMediaType(type, new MediaType().schema(schema));
    }
}
