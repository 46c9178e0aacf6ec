package dev.sortie.api;

import dev.sortie.api.schema.TypeSchemas;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.responses.ApiResponse;
import org.apache.commons.text.CaseUtils;

/** The errors of {@link Problems}, and which routes can give each. A route declares any other with an {@code @ApiResponse}. */
enum ErrorDescription {
    BAD_REQUEST(400, "A parameter, the JSON or one of its fields is wrong or unknown."),
    UNAUTHORIZED(401, "The token is missing or not accepted."),
    FORBIDDEN(403, "The token lacks the role, or the request may not come from where it does."),
    NOT_FOUND(404, "What the path or the query names does not exist."),
    NOT_ACCEPTABLE(406, "The route gives nothing that the Accept header takes."),
    REQUEST_TIMEOUT(408, "The body stopped arriving."),
    CONFLICT(409, "The present state forbids it."),
    CONTENT_TOO_LARGE(413, "The body is past a limit."),
    UNSUPPORTED_MEDIA_TYPE(415, "The body has the wrong Content-Type."),
    UNPROCESSABLE_CONTENT(
            422,
            "A tree is refused, with its diagnostics. Or the request names something unknown, or can never fit in memory."),
    TOO_MANY_REQUESTS(429, "The service is at its capacity, or its memory is in use."),
    HEADERS_TOO_LARGE(431, "The token is past its limit. If all headers together are, the answer has no body."),
    INTERNAL_SERVER_ERROR(500, "The service failed. Its log has the cause."),
    SERVICE_UNAVAILABLE(
            503, "The store is away, or a handover is under way. The detail says whether anything was changed.");

    private final int status;
    private final String meaning;

    ErrorDescription(int status, String meaning) {
        this.status = status;
        this.meaning = meaning;
    }

    static Content problem(TypeSchemas schemas) {
        return ReplyDescription.content(
                "application/problem+json", schemas.of(Problems.Problem.class, TypeSchemas.Direction.REPLY));
    }

    static void define(Components components, TypeSchemas schemas) {
        for (ErrorDescription error : values()) {
            ApiResponse reply = new ApiResponse().description(error.meaning).content(problem(schemas));
            if (error == TOO_MANY_REQUESTS || error == SERVICE_UNAVAILABLE) {
                reply.addHeaderObject(
                        "Retry-After", new Header().description("In seconds.").schema(TypeSchemas.plain("integer")));
            } else if (error == UNAUTHORIZED) {
                reply.addHeaderObject("WWW-Authenticate", new Header().schema(TypeSchemas.plain("string")));
            }
            components.addResponses(error.title(), reply);
        }
    }

    /** {@code changes} says whether the route can change anything. */
    static void addTo(Operation operation, String path, PathItem.HttpMethod method, boolean changes) {
        for (ErrorDescription error : values()) {
            boolean applies = switch (error) {
                case NOT_FOUND -> path.contains("{") && !(method == PathItem.HttpMethod.PUT && path.endsWith("}"));
                case CONFLICT -> changes;
                case REQUEST_TIMEOUT, CONTENT_TOO_LARGE, UNSUPPORTED_MEDIA_TYPE -> operation.getRequestBody() != null;
                default -> true;
            };
            if (applies) {
                operation
                        .getResponses()
                        .putIfAbsent(Integer.toString(error.status), new ApiResponse().$ref(error.title()));
            }
        }
    }

    private String title() {
        return CaseUtils.toCamelCase(name(), true, '_');
    }
}
