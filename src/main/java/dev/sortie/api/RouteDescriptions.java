package dev.sortie.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.api.schema.TypeSchemas;
import dev.sortie.api.security.Role;
import dev.sortie.api.security.Routes;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.TreeMap;
import org.springdoc.core.customizers.GlobalOpenApiCustomizer;
import org.springdoc.core.customizers.GlobalOperationCustomizer;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;

/**
 * Completes the OpenAPI description. Springdoc finds the routes with their summaries and plain parameters. The bodies,
 * replies, errors and schemas are derived here.
 */
@Component
final class RouteDescriptions implements GlobalOperationCustomizer, GlobalOpenApiCustomizer {
    /** Carries an operation's method from the first call to the second. */
    private static final String ROUTE = "x-route";

    @Override
    public Operation customize(Operation operation, HandlerMethod handler) {
        operation.addExtension(ROUTE, handler.getMethod());
        return operation;
    }

    @Override
    public void customise(OpenAPI api) {
        TypeSchemas schemas = new TypeSchemas();
        api.getPaths()
                .forEach((path, item) -> item.readOperationsMap()
                        .forEach((method, operation) -> describe(schemas, path, method, operation)));
        ErrorDescription.define(api.getComponents(), schemas);
        api.getComponents().setSchemas(new TreeMap<>(schemas.named()));
    }

    private static void describe(TypeSchemas schemas, String path, PathItem.HttpMethod method, Operation operation) {
        Method route = (Method) requireNonNull(operation.getExtensions().remove(ROUTE));
        new RequestDescription(schemas, route, operation).write();
        operation.responses(new ReplyDescription(schemas, route).write());

        Role role = Routes.needed(HttpMethod.valueOf(method.name()), path);
        operation.description(role == null ? "Needs no token." : "Needs the " + role + " role.");
        if (role == null) {
            // An empty requirement makes the token optional.
            operation.addSecurityItem(new SecurityRequirement()).addSecurityItem(ApiDescription.token());
        }
        ErrorDescription.addTo(operation, path, method, role != null && role != Role.VIEWER);
        for (Parameter parameter : requireNonNullElse(operation.getParameters(), List.<Parameter>of())) {
            // A parameter can be left out, but it cannot be null.
            Schema<?> schema = parameter.getSchema();
            if (schema.getTypes() != null) {
                schema.getTypes().remove("null");
            }
            if (parameter.getIn().equals("path")) {
                addExample(parameter, path, method);
            }
        }
    }

    /** What the example of a PUT makes, those of the other methods find. Commands for a robot go to a simulated one. */
    private static void addExample(Parameter parameter, String path, PathItem.HttpMethod method) {
        if (path.startsWith("/missions/")) {
            parameter.description("The id of a mission, as POST /missions gave it.");
        } else {
            boolean simulated = path.startsWith("/robots/")
                    && method != PathItem.HttpMethod.PUT
                    && method != PathItem.HttpMethod.DELETE;
            parameter.example(simulated ? "sim-1" : "example");
        }
    }
}
