package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sortie.common.Futures;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.fleet.FleetCall;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.memory.Work;
import dev.sortie.model.MissionView;
import dev.sortie.script.ScriptException;
import dev.sortie.script.ValueReader;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.TypeFactory;

/**
 * Requests and their replies as JSON, counted while they travel. A failure arrives as the exception that it left as.
 */
final class Messages {
    private static final Logger LOG = LoggerFactory.getLogger(Messages.class);

    /** It changes and refuses no value, so that the owner judges a forwarded request as it would a direct one. */
    private static final JsonMapper JSON = JsonMapper.builder(ValueReader.factory()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNameLength(PeerServer.MAX_MESSAGE_BYTES)
                            .maxStringLength(PeerServer.MAX_MESSAGE_BYTES)
                            .build())
                    .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
                    .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addModule(ValueReader.module())
            .build();

    private static final JsonMapper SHORT_JSON = JSON.rebuild()
            .addMixIn(MissionView.class, MissionView.WithoutBlackboard.class)
            .build();

    /** A message up to this size is never refused, so a cancel or a hold always gets through. */
    private static final int SMALL_BYTES = 64 << 10;

    /** What reading takes for each byte, besides what a {@link ValueReader} counts. */
    private static final int BYTES_TO_READ_A_BYTE = 3;

    private record Outcome<T>(@Nullable T value, @Nullable Fault fault) {
        T get() {
            if (fault != null) {
                throw fault.exception();
            }
            return requireNonNull(value);
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    private sealed interface Fault {
        RuntimeException exception();
    }

    private record Refused(Refusal.Kind kind, String message) implements Fault {
        @Override
        public RuntimeException exception() {
            return new Refusal(kind, message);
        }
    }

    private record BadTree(List<Diagnostic> diagnostics) implements Fault {
        @Override
        public RuntimeException exception() {
            return new InvalidTreeException(diagnostics);
        }
    }

    private record BadValue(String message) implements Fault {
        @Override
        public RuntimeException exception() {
            return new ScriptException(message);
        }
    }

    private record Broke(String type) implements Fault {
        @Override
        public RuntimeException exception() {
            return new IllegalStateException("The owning replica failed with " + type + ". Its log has the cause.");
        }
    }

    private Messages() {}

    /** Adds the text to {@code memory}, or throws {@link NoRoom}. */
    static byte[] write(FleetCall<?> request, Reservation memory) {
        return write(JSON, request, memory);
    }

    /** Counts a message that has arrived and waits to be read, or throws {@link NoRoom}. */
    static void arrived(byte[] json, Reservation memory) {
        resize(memory, json.length);
    }

    /** Leaves the call counted in place of its text, or throws {@link NoRoom}. */
    static FleetCall<?> request(byte[] json, Reservation memory) {
        FleetCall<?> request = (FleetCall<?>) read(json, JSON.constructType(FleetCall.class));
        resize(memory, json.length + HeapSize.of(request));
        return request;
    }

    static byte[] success(FleetCall<?> request, Object value, Reservation memory) {
        Outcome<Object> outcome = new Outcome<>(value, null);
        try {
            return write(JSON, outcome, memory);
        } catch (NoRoom e) {
            requireChange(request, e);
        }
        try {
            return write(SHORT_JSON, outcome, memory);
        } catch (NoRoom e) {
            throw new Refusal(
                    Refusal.Kind.UNAVAILABLE, "The request took effect, but there is no room for its answer.");
        }
    }

    static byte[] failure(Throwable thrown) {
        return JSON.writeValueAsBytes(new Outcome<>(null, fault(Futures.cause(thrown))));
    }

    /** Returns or throws what the request did on its owner. */
    @SuppressWarnings("unchecked") // It is read as the type that the request names.
    static <T> T reply(FleetCall<T> request, byte[] json) {
        try {
            return ((Outcome<T>) read(json, outcomeOf(request))).get();
        } catch (NoRoom e) {
            return shortReply(request, json, e);
        }
    }

    /** The same when there is no room for the whole reply. */
    static <T> T shortReply(FleetCall<T> request, byte[] json, NoRoom noRoom) {
        requireChange(request, noRoom);
        Outcome<T> outcome = Work.unrefused(() -> SHORT_JSON.readValue(json, outcomeOf(request)));
        return outcome.get();
    }

    /** A refusal would deny that a change has been made, so only a query gets one. */
    private static void requireChange(FleetCall<?> request, NoRoom noRoom) {
        if (request instanceof FleetCall.Query) {
            throw Refusal.of(noRoom);
        }
    }

    private static JavaType outcomeOf(FleetCall<?> request) {
        TypeFactory types = JSON.getTypeFactory();
        JavaType[] result = types.findTypeParameters(types.constructType(request.getClass()), FleetCall.class);
        return types.constructParametricType(Outcome.class, result);
    }

    private static Object read(byte[] json, JavaType type) {
        Supplier<Object> read = () -> Work.briefly(() -> {
            Work.count((long) BYTES_TO_READ_A_BYTE * json.length);
            return JSON.readValue(json, type);
        });
        try {
            return json.length <= SMALL_BYTES ? Work.unrefused(read) : read.get();
        } catch (JacksonException e) {
            throw Json.unwrapped(e);
        }
    }

    private static byte[] write(JsonMapper json, Object value, Reservation memory) {
        ByteArrayBuilder text = new ByteArrayBuilder();
        try {
            json.writeValue(
                    new ProxyOutputStream(text) {
                        @Override
                        protected void beforeWrite(int length) {
                            // It is copied once: into one array, and then into the socket's buffers.
                            resize(memory, 2L * (text.size() + length));
                        }
                    },
                    value);
        } catch (JacksonException e) {
            throw Json.unwrapped(e);
        }
        return text.toByteArray();
    }

    private static void resize(Reservation memory, long bytes) {
        if (bytes <= SMALL_BYTES) {
            memory.force(bytes);
        } else {
            memory.resize(bytes);
        }
    }

    private static Fault fault(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return new Refused(refusal.kind(), String.valueOf(refusal.getMessage()));
        }
        if (failure instanceof NoRoom noRoom) {
            return fault(Refusal.of(noRoom));
        }
        if (failure instanceof InvalidTreeException invalid) {
            return new BadTree(invalid.diagnostics());
        }
        if (failure instanceof ScriptException) {
            return new BadValue(String.valueOf(failure.getMessage()));
        }
        if (failure instanceof DataAccessException) {
            return new Refused(
                    Refusal.Kind.UNAVAILABLE,
                    "The store is not available, and the request may or may not have taken effect. Repeat the request.");
        }
        LOG.error("A request from another replica failed", failure);
        return new Broke(failure.getClass().getSimpleName());
    }
}
