package dev.sortie.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sortie.memory.Work;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.codec.multipart.DefaultPartHttpMessageReader;
import org.springframework.http.codec.multipart.FilePart;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One part of a multipart body. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Upload(String name, @Nullable String file, @Nullable Charset charset, byte[] bytes) {
    private static final int BYTES_OF_A_PART = 4096;
    private static final DefaultPartHttpMessageReader PARTS = partReader();

    /** Works on the calling thread, which must not be one of the server's: 2,000 parts take a while. */
    static Mono<List<Upload>> readAll(ServerHttpRequest request, byte[] body) {
        Work.count(2L * body.length);
        List<DataBuffer> pieces = cutBeforeEachPart(request, body);
        Work.count((long) pieces.size() * BYTES_OF_A_PART);
        ServerHttpRequest whole = new ServerHttpRequestDecorator(request) {
            @Override
            public Flux<DataBuffer> getBody() {
                return Flux.fromIterable(pieces);
            }
        };
        return PARTS.read(ResolvableType.forClass(Part.class), whole, Map.of())
                .concatMap(part -> Bodies.bytes(part.content())
                        .map(bytes -> new Upload(
                                part.name(),
                                part instanceof FilePart file ? file.filename() : null,
                                Bodies.charset(part.headers().getContentType()),
                                bytes)))
                .collectList();
    }

    /** Spring's parser can fail where a buffer ends at a boundary, and it recurses for each part in one buffer. */
    private static List<DataBuffer> cutBeforeEachPart(ServerHttpRequest request, byte[] body) {
        String boundary = requireNonNull(request.getHeaders().getContentType()).getParameter("boundary");
        String delimiter = "\r\n--" + StringUtils.strip(boundary, "\"");
        String text = new String(body, ISO_8859_1);
        List<DataBuffer> pieces = new ArrayList<>();
        for (int from = 0, to; from < body.length; from = to) {
            to = pieces.size() > RequestLimits.MAX_PARTS + 1 ? -1 : text.indexOf(delimiter, from + 1);
            to = to < 0 ? body.length : to;
            pieces.add(DefaultDataBufferFactory.sharedInstance.wrap(ByteBuffer.wrap(body, from, to - from)));
        }
        return pieces;
    }

    private static DefaultPartHttpMessageReader partReader() {
        var reader = new DefaultPartHttpMessageReader();
        // Uploads never touch the disk. What is limited is the size of the whole body.
        reader.setMaxInMemorySize(-1);
        reader.setMaxParts(RequestLimits.MAX_PARTS);
        return reader;
    }
}
