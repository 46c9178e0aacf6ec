package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Futures;
import dev.sortie.common.Refusal;
import dev.sortie.memory.NoRoom;
import dev.sortie.request.JsonBody;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.Order;
import org.springframework.core.codec.DecodingException;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.reactive.resource.NoResourceFoundException;
import org.springframework.web.server.MissingRequestValueException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebInputException;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.util.DisconnectedClientHelper;
import reactor.core.publisher.Mono;

/** Answers every failure, of a controller or of a filter, with RFC 9457 problem details. */
@Component
@Order(-2)
final class Problems implements WebExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
    private static final String RETRY_SECONDS = "1";
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(5);

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Schema(name = "Problem")
    record Problem(
            String type,
            String title,
            int status,
            String detail,
            String instance,
            @Nullable List<Diagnostic> diagnostics) {}

    record Verdict(HttpStatusCode status, @Nullable String detail) {}

    private final JsonReplies replies;

    Problems(JsonReplies replies) {
        this.replies = replies;
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable thrown) {
        ServerHttpResponse response = exchange.getResponse();
        if (response.isCommitted()) {
            return Mono.error(thrown);
        }
        Throwable failure = Futures.cause(thrown);
        Verdict verdict = verdict(failure);
        HttpStatus status = HttpStatus.valueOf(verdict.status().value());

        response.getHeaders().remove(HttpHeaders.CONTENT_LENGTH);
        if (failure instanceof ErrorResponse error) {
            response.getHeaders().putAll(error.getHeaders());
        }
        if (status == HttpStatus.SERVICE_UNAVAILABLE || status == HttpStatus.TOO_MANY_REQUESTS) {
            response.getHeaders().set(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
        }
        Problem problem = new Problem(
                "about:blank",
                status.getReasonPhrase(),
                status.value(),
                requireNonNullElse(verdict.detail(), status.getReasonPhrase()),
                exchange.getRequest().getPath().value(),
                failure instanceof InvalidTreeException invalid ? invalid.diagnostics() : null);
        return drain(exchange.getRequest())
                .then(Mono.defer(() -> replies.send(exchange, status, MediaType.APPLICATION_PROBLEM_JSON, problem)));
    }

    /** Many clients read no answer until they have sent the whole body, and would only see the connection break. */
    private static Mono<Void> drain(ServerHttpRequest request) {
        if (request.getHeaders().getContentLength() <= 0 || request.getHeaders().containsHeader(HttpHeaders.EXPECT)) {
            return Mono.empty();
        }
        return request.getBody()
                .doOnNext(DataBufferUtils::release)
                .then()
                .timeout(LONGEST_DRAIN)
                .onErrorComplete();
    }

    static Verdict verdict(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return new Verdict(status(refusal.kind()), refusal.getMessage());
        }
        if (failure instanceof NoRoom noRoom) {
            return verdict(Refusal.of(noRoom));
        }
        if (failure instanceof InvalidTreeException) {
            return new Verdict(HttpStatus.UNPROCESSABLE_CONTENT, failure.getMessage());
        }
        if (failure instanceof ScriptException) {
            return new Verdict(HttpStatus.UNPROCESSABLE_CONTENT, StringUtils.capitalize(failure.getMessage()) + ".");
        }
        if (failure instanceof JsonBody.Invalid || failure instanceof DecodingException) {
            return new Verdict(HttpStatus.BAD_REQUEST, failure.getMessage());
        }
        if (failure instanceof InvalidMediaTypeException) {
            return new Verdict(HttpStatus.UNSUPPORTED_MEDIA_TYPE, failure.getMessage());
        }
        if (failure instanceof NoResourceFoundException) {
            return new Verdict(HttpStatus.NOT_FOUND, "There is no such route. /docs lists them.");
        }
        if (failure instanceof ServerWebInputException input && input.getMethodParameter() != null) {
            return new Verdict(
                    HttpStatus.BAD_REQUEST,
                    "'" + input.getMethodParameter().getParameterName() + "' "
                            + fault(input, input.getMethodParameter().getParameterType()) + ".");
        }
        if (failure instanceof ErrorResponse error) {
            return new Verdict(error.getStatusCode(), error.getBody().getDetail());
        }
        if (failure instanceof DataAccessException || failure instanceof TransactionException) {
            return new Verdict(HttpStatus.SERVICE_UNAVAILABLE, "The store is not available. Try again.");
        }
        if (failure instanceof RejectedExecutionException) {
            return new Verdict(HttpStatus.TOO_MANY_REQUESTS, "Too many simulations are waiting. Try again later.");
        }
        if (failure instanceof DataBufferLimitException) {
            return new Verdict(HttpStatus.CONTENT_TOO_LARGE, failure.getMessage());
        }
        if (!DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            LOG.error("A request failed", failure);
        }
        return new Verdict(HttpStatus.INTERNAL_SERVER_ERROR, "The service failed. Its log has the cause.");
    }

    private static String fault(ServerWebInputException input, Class<?> needed) {
        if (input instanceof MissingRequestValueException) {
            return "is missing";
        }
        Class<?> boxed = ClassUtils.primitiveToWrapper(needed);
        String limit = boxed == Integer.class
                ? " up to " + Integer.MAX_VALUE
                : boxed == Long.class ? " up to " + Long.MAX_VALUE : "";
        return "must be " + JsonBody.expected(needed) + limit;
    }

    private static HttpStatus status(Refusal.Kind kind) {
        return switch (kind) {
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case CONFLICT -> HttpStatus.CONFLICT;
            case INVALID -> HttpStatus.UNPROCESSABLE_CONTENT;
            case UNAVAILABLE, MOVING -> HttpStatus.SERVICE_UNAVAILABLE;
            case OVERLOADED -> HttpStatus.TOO_MANY_REQUESTS;
        };
    }
}
