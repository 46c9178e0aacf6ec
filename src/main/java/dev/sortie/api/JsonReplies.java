package dev.sortie.api;

import dev.sortie.exploration.ExplorationResult;
import dev.sortie.history.ReplayReport;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.model.MissionView;
import java.io.ByteArrayOutputStream;
import java.nio.BufferOverflowException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpOutputMessage;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.server.NotAcceptableStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes every JSON reply. A small one is sent whole. A large one is streamed, and what it keeps alive meanwhile is
 * counted.
 */
@Component
final class JsonReplies implements HttpMessageWriter<Object>, WebFluxConfigurer {
    private static final int SMALL_BYTES = 128 << 10;

    /** What the server buffers ahead of a slow client. */
    private static final int BYTES_ON_THE_WAY = 1 << 20;

    private static final List<MediaType> TYPES = List.of(MediaType.APPLICATION_JSON, Bodies.ANY_JSON);

    /** Spring's own writers would give any reply in these types, if this one did not claim them. */
    private static final List<MediaType> STREAM_TYPES =
            List.of(MediaType.TEXT_EVENT_STREAM, MediaType.APPLICATION_NDJSON);
    /** Answers to requests that change nothing although they are no GET. */
    private static final Set<Class<?>> READ_ONLY_REPLIES = Set.of(
            ValidationController.Simulation.class,
            ExplorationResult.class,
            ValidationController.Validation.class,
            ReplayReport.class);

    private static final JsonMapper JSON = new JsonMapper();
    private static final JsonMapper SHORT_JSON = JSON.rebuild()
            .addMixIn(MissionView.class, MissionView.WithoutBlackboard.class)
            .build();

    private final MemoryBudget budget;
    private final ReplyStreams streams;

    JsonReplies(MemoryBudget budget, ReplyStreams streams) {
        this.budget = budget;
        this.streams = streams;
    }

    Mono<Void> send(ServerWebExchange exchange, HttpStatus status, MediaType type, Object value) {
        exchange.getResponse().setStatusCode(status);
        return send(exchange.getResponse(), type, value, false);
    }

    @Override
    public void configureHttpMessageCodecs(ServerCodecConfigurer codecs) {
        codecs.customCodecs().register(this);
    }

    @Override
    public List<MediaType> getWritableMediaTypes() {
        return TYPES;
    }

    @Override
    public boolean canWrite(ResolvableType element, @Nullable MediaType type) {
        return element.toClass().getName().startsWith("dev.sortie.")
                && (type == null || TYPES.stream().anyMatch(type::isCompatibleWith) || type.isPresentIn(STREAM_TYPES));
    }

    @Override
    public Mono<Void> write(
            Publisher<?> values,
            ResolvableType element,
            @Nullable MediaType type,
            ReactiveHttpOutputMessage response,
            Map<String, Object> hints) {
        return Mono.from(values).flatMap(value -> send(response, type, value, false));
    }

    @Override
    public Mono<Void> write(
            Publisher<?> values,
            ResolvableType actual,
            ResolvableType element,
            @Nullable MediaType type,
            ServerHttpRequest request,
            ServerHttpResponse response,
            Map<String, Object> hints) {
        boolean asStream = type != null && type.isPresentIn(STREAM_TYPES);
        if (asStream
                && request.getHeaders().getAccept().stream().noneMatch(MediaType.APPLICATION_JSON::isCompatibleWith)) {
            return Mono.error(new NotAcceptableStatusException(List.of(MediaType.APPLICATION_JSON)));
        }
        boolean reads = Replies.onlyReads(request);
        return Mono.from(values)
                .flatMap(value -> send(
                        response,
                        asStream ? null : type,
                        value,
                        reads || READ_ONLY_REPLIES.contains(value.getClass())));
    }

    /** A reply that is not {@code refusable} tells of a change, and is sent whether or not there is room. */
    private Mono<Void> send(
            ReactiveHttpOutputMessage response, @Nullable MediaType type, Object value, boolean refusable) {
        response.getHeaders().setContentType(type != null && type.isConcrete() ? type : MediaType.APPLICATION_JSON);
        return sendSmallOr(
                response,
                JSON,
                value,
                () -> Mono.using(() -> budget.reserve(MemoryBudget.Use.REQUESTS), memory -> {
                    try {
                        memory.hold(value);
                        streams.requireRoom(memory.allBytes());
                        memory.add(BYTES_ON_THE_WAY);
                        return stream(response, JSON, value);
                    } catch (NoRoom e) {
                        if (refusable) {
                            throw e;
                        }
                        return sendSmallOr(response, SHORT_JSON, value, () -> {
                            memory.force(HeapSize.of(value) + BYTES_ON_THE_WAY);
                            return stream(response, SHORT_JSON, value);
                        });
                    }
                }));
    }

    private Mono<Void> stream(ReactiveHttpOutputMessage response, JsonMapper json, Object value) {
        return response.writeWith(streams.open(response.bufferFactory(), out -> json.writeValue(out, value)));
    }

    private static Mono<Void> sendSmallOr(
            ReactiveHttpOutputMessage response, JsonMapper json, Object value, Supplier<Mono<Void>> large) {
        SmallBuffer buffer = new SmallBuffer();
        try {
            json.writeValue(buffer, value);
        } catch (RuntimeException e) {
            if (buffer.overflowed) {
                return large.get();
            }
            throw e;
        }
        response.getHeaders().setContentLength(buffer.size());
        return response.writeWith(Mono.just(response.bufferFactory().wrap(buffer.toByteArray())));
    }

    private static final class SmallBuffer extends ByteArrayOutputStream {
        private boolean overflowed;

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            if (overflowed) {
                // The generator is being closed.
                return;
            }
            overflowed = size() + length > SMALL_BYTES;
            if (overflowed) {
                throw new BufferOverflowException();
            }
            super.write(bytes, offset, length);
        }
    }
}
