package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Work;
import dev.sortie.request.JsonBody;
import java.nio.charset.Charset;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads request bodies. Their size is limited by {@link RequestLimits}. */
final class Bodies {
    static final MediaType ANY_JSON = new MediaType("application", "*+json");
    private static final MediaType ANY_XML = new MediaType("application", "*+xml");
    private static final int SNIFFED_BYTES = 256;

    private Bodies() {}

    static Mono<byte[]> bytes(Flux<DataBuffer> content) {
        return DataBufferUtils.join(content).map(Bodies::take).defaultIfEmpty(new byte[0]);
    }

    /** Gives the body on one of the threads. A large one stays off the heap until its request has got its turn. */
    static Mono<byte[]> bytes(ServerHttpRequest request, Executor threads) {
        return DataBufferUtils.join(request.getBody())
                .defaultIfEmpty(DefaultDataBufferFactory.sharedInstance.wrap(new byte[0]))
                // The task runs even if the client has left, so the buffer is always released.
                .flatMap(buffer -> Mono.create(body -> threads.execute(() -> {
                    try {
                        body.success(take(buffer));
                    } catch (NoRoom e) {
                        body.error(e);
                    }
                })));
    }

    private static byte[] take(DataBuffer buffer) {
        try {
            // Any way of reading a body takes at least this.
            Work.expect(2 * HeapSize.text(buffer.readableByteCount()));
            byte[] bytes = new byte[buffer.readableByteCount()];
            buffer.read(bytes);
            return bytes;
        } finally {
            DataBufferUtils.release(buffer);
        }
    }

    /** Reads the body of a request that takes only JSON, on one of the given threads. */
    static <T> Mono<T> json(ServerWebExchange exchange, Executor threads, Function<byte[], T> read) {
        ServerHttpRequest request = exchange.getRequest();
        return isJson(request.getHeaders().getContentType())
                ? bytes(request, threads).map(body -> kept(exchange, () -> read.apply(body)))
                : Mono.error(notJson(request));
    }

    /** Parses a body, and counts the result against its request: twice, as it is copied on its way to the store. */
    static <T> T kept(ServerWebExchange exchange, Supplier<T> parse) {
        T parsed = Work.briefly(parse);
        RequestLimits.take(exchange, 2 * HeapSize.of(parsed));
        return parsed;
    }

    /** A JSON body that may be left out, which is the same as giving no fields. */
    static <T> Mono<T> optional(ServerWebExchange exchange, Executor threads, Class<T> type) {
        ServerHttpRequest request = exchange.getRequest();
        return bytes(request, threads).map(body -> {
            if (body.length > 0 && !isJson(request.getHeaders().getContentType())) {
                throw notJson(request);
            }
            return kept(exchange, () -> JsonBody.read(body.length == 0 ? "{}".getBytes(UTF_8) : body, type));
        });
    }

    static boolean isJson(@Nullable MediaType type) {
        return MediaType.APPLICATION_JSON.includes(type) || ANY_JSON.includes(type);
    }

    static boolean isXml(@Nullable MediaType type) {
        return MediaType.APPLICATION_XML.includes(type) || MediaType.TEXT_XML.includes(type) || ANY_XML.includes(type);
    }

    static @Nullable Charset charset(@Nullable MediaType type) {
        return type == null ? null : type.getCharset();
    }

    static boolean startsWith(byte[] body, String mark) {
        return StringUtils.stripStart(new String(body, 0, Math.min(body.length, SNIFFED_BYTES), UTF_8), "\uFEFF \t\r\n")
                .startsWith(mark);
    }

    private static ResponseStatusException notJson(ServerHttpRequest request) {
        return wrongType(request, "Send Content-Type: application/json.");
    }

    static ResponseStatusException wrongType(ServerHttpRequest request, String advice) {
        MediaType type = request.getHeaders().getContentType();
        return new ResponseStatusException(
                HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                (type == null
                                ? "The request has no Content-Type. "
                                : "The Content-Type is " + type.getType() + "/" + type.getSubtype() + ". ")
                        + advice);
    }
}
