package dev.sortie.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.gateway.CallResult;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.memory.Work;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.nio.charset.Charset;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import reactor.netty.http.client.HttpClientResponse;

/** Gathers one reply, within its limit and the memory budget, and turns it into a result. */
final class ReplyBuffer {
    /** Of a reply that the tree has no use for, enough is read to quote an error. */
    private static final int MAX_UNUSED_BYTES = 16 << 10;

    private static final int LONGEST_QUOTE = 200;
    private static final MediaType ANY_JSON = new MediaType("application", "*+json");

    private final String service;
    private final int status;
    private final @Nullable MediaType type;
    private final boolean wanted;
    private final Reservation memory;
    private final ByteBuf bytes;

    /** Why the body is not whole, or null. */
    private @Nullable String fault;

    ReplyBuffer(String service, HttpClientResponse response, boolean wanted, int maxBytes, Reservation memory) {
        this.service = service;
        this.wanted = wanted;
        this.memory = memory;
        status = response.status().code();
        type = type(response.responseHeaders().get(HttpHeaderNames.CONTENT_TYPE));
        bytes = Unpooled.buffer(0, wanted ? maxBytes : MAX_UNUSED_BYTES);
    }

    /** Returns false if no more is to be read. */
    synchronized boolean add(ByteBuf part) {
        if (fault == null && part.readableBytes() > bytes.maxWritableBytes()) {
            fault = "its reply is larger than the limit of " + bytes.maxCapacity() + " bytes";
        }
        if (fault == null) {
            try {
                // The buffer grows by doubling.
                memory.add(2L * part.readableBytes());
                bytes.writeBytes(part);
            } catch (NoRoom e) {
                fault = "Sortie has no memory for its reply";
            }
        }
        return fault == null;
    }

    synchronized void brokeOff(String why) {
        fault = requireNonNullElse(fault, "its reply broke off: " + why);
    }

    /** Not for a network thread, as a large reply takes a while to parse. */
    synchronized CallResult result(ServiceHeaders headers) {
        boolean accepted = status / 100 == 2;
        String answered = service + " answered " + status;
        Object value = "";
        if (fault == null && (wanted || !accepted)) {
            try {
                // The call has been carried out, so its reply is not made to wait for a turn.
                value = Work.unrefused(() -> value(headers));
                memory.force(Values.bytes(value));
            } catch (ScriptException e) {
                fault = "its reply cannot be taken: " + e.getMessage();
            }
        }
        if (accepted && (fault == null || !wanted)) {
            return new CallResult(CallResult.Outcome.SUCCEEDED, status, value, "");
        }
        String quote = StringUtils.normalizeSpace(StringUtils.abbreviate(Values.text(value), LONGEST_QUOTE))
                .replaceAll("[\\p{Cntrl}\\p{Cs}]", "?");
        String detail = accepted
                ? ", but " + fault
                : status / 100 == 3 ? ", and redirects are not followed" : quote.isEmpty() ? "" : ": " + quote;
        return new CallResult(CallResult.Outcome.FAILED, status, wanted ? value : "", answered + detail);
    }

    /** What claims to be JSON and is not, or cannot be a value, is given as text. */
    private Object value(ServiceHeaders headers) {
        Work.count(2 * HeapSize.text(bytes.readableBytes()));
        Charset charset = type == null ? UTF_8 : requireNonNullElse(type.getCharset(), UTF_8);
        String text = headers.mask(Strings.CS.removeStart(bytes.toString(charset), "\uFEFF"));
        if (!text.isBlank() && (MediaType.APPLICATION_JSON.includes(type) || ANY_JSON.includes(type))) {
            try {
                Object value = Values.parseJson(text);
                // JSON has many ways to escape a character, and writing the value again leaves only one.
                String plain = text.contains("\\") ? Values.text(value) : "";
                String masked = headers.mask(plain);
                return masked.equals(plain) ? value : value instanceof String ? masked : Values.parseJson(masked);
            } catch (ScriptException notJson) {
                return text.strip().equals("null") ? "" : Values.of(text);
            }
        }
        return Values.of(text);
    }

    private static @Nullable MediaType type(@Nullable String header) {
        try {
            return header == null ? null : MediaType.parseMediaType(header);
        } catch (InvalidMediaTypeException e) {
            return null;
        }
    }
}
