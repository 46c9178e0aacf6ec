package dev.sortie.api;

import static dev.sortie.api.schema.TypeSchemas.Direction.REQUEST;
import static dev.sortie.api.schema.TypeSchemas.plain;

import dev.sortie.api.schema.RecordField;
import dev.sortie.api.schema.TypeSchemas;
import dev.sortie.common.Json;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** Describes what one route takes. Controllers read their bodies themselves, so annotations name the records. */
final class RequestDescription {
    /** Needs no robot, so that trying it out moves nothing. */
    static final String EXAMPLE_TREE = "<root BTCPP_format='4'><BehaviorTree ID='Main'>"
            + "<AskOperator question='Go on?' options='yes;no'/></BehaviorTree></root>";

    private static final String JSON = "application/json";

    private final TypeSchemas schemas;
    private final Method route;
    private final Operation operation;
    private final io.swagger.v3.oas.models.media.Content bodies = new io.swagger.v3.oas.models.media.Content();

    RequestDescription(TypeSchemas schemas, Method route, Operation operation) {
        this.schemas = schemas;
        this.route = route;
        this.operation = operation;
    }

    void write() {
        for (var parameter : route.getParameters()) {
            if (parameter.isAnnotationPresent(ParameterObject.class)) {
                fields(parameter.getType()).forEach(field -> addToQuery(field, schemas.of(field, REQUEST)));
            }
        }
        TakesTree tree = route.getAnnotation(TakesTree.class);
        RequestBody body = AnnotatedElementUtils.findMergedAnnotation(route, RequestBody.class);
        if (tree != null) {
            addTreeForms(tree.value());
            setBody(
                    tree.required(),
                    "JSON. Or the tree file itself, or a project's files, with the other fields in the query.");
        } else if (body != null) {
            Stream.of(body.content()).forEach(this::addBody);
            setBody(body.required(), StringUtils.trimToNull(body.description()));
        }
    }

    private void setBody(boolean required, @Nullable String description) {
        operation.requestBody(new io.swagger.v3.oas.models.parameters.RequestBody()
                .required(required)
                .description(description)
                .content(bodies));
    }

    private void addBody(Content content) {
        var said = content.schema();
        MediaType body = said.implementation() == Void.class
                ? withExample(
                        new MediaType()
                                .schema(plain(said.type())
                                        .additionalProperties(true)
                                        .description(StringUtils.trimToNull(said.description()))),
                        said)
                : json(said.implementation());
        bodies.addMediaType(StringUtils.defaultIfEmpty(content.mediaType(), JSON), body);
    }

    private MediaType json(Class<?> record) {
        return withExample(
                new MediaType().schema(schemas.of(record, REQUEST)),
                record.getAnnotation(io.swagger.v3.oas.annotations.media.Schema.class));
    }

    private static MediaType withExample(MediaType body, io.swagger.v3.oas.annotations.media.@Nullable Schema said) {
        return said == null || said.example().isEmpty() ? body : body.example(Json.read(said.example(), Object.class));
    }

    private void addTreeForms(Class<?> record) {
        Schema<?> file = plain("string").format("binary");
        Schema<?> form = plain("object")
                .description("The fields of the query may be fields of the form too.")
                .addProperty("tree", plain("string").format("binary").description("The main file."))
                .addProperty(
                        "files",
                        plain("array")
                                .items(file)
                                .description("Further files, each with its path as its file name.")
                                .example(List.of()));
        bodies.addMediaType(JSON, json(record))
                .addMediaType(
                        "application/xml",
                        new MediaType().schema(plain("string")).example(EXAMPLE_TREE))
                .addMediaType("multipart/form-data", new MediaType().schema(form));
        for (RecordField field : fields(record)) {
            Schema<?> schema = schemas.of(field, REQUEST);
            Class<?> type = field.type().toClass();
            if (TreeRequests.isJsonInQuery(field.name())) {
                // As plain text, because the page at /docs would fill anything else in with a sample.
                addToQuery(
                        field,
                        plain("string").description(StringUtils.defaultString(schema.getDescription()) + " As JSON."));

            } else if (!type.isRecord()
                    && !Map.class.isAssignableFrom(type)
                    && !Collection.class.isAssignableFrom(type)) {
                addToQuery(field, schema);
            }
        }
    }

    private void addToQuery(RecordField field, Schema<?> schema) {
        if (operation.getParameters() != null) {
            operation
                    .getParameters()
                    .removeIf(known ->
                            known.getIn().equals("query") && known.getName().equals(field.name()));
        }
        operation.addParametersItem(new Parameter()
                .in("query")
                .name(field.name())
                .description(StringUtils.trimToNull(schema.getDescription()))
                .schema(schema.description(null)));
    }

    private static List<RecordField> fields(Class<?> record) {
        return RecordField.allOf(ResolvableType.forClass(record));
    }
}
