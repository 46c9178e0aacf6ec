package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sortie.common.Refusal;
import dev.sortie.fleet.FleetCall;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Work;
import dev.sortie.script.ScriptException;
import dev.sortie.script.ValueReader;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.TypeFactory;

/** Requests and their replies as JSON. A failure arrives as the exception that it left as. */
final class Messages {
    private static final Logger LOG = LoggerFactory.getLogger(Messages.class);

    /** It changes and refuses nothing, so that the owner judges a value as it would have judged it at first hand. */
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

    private record Outcome<T>(@Nullable T value, @Nullable Fault fault) {}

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

    static byte[] write(FleetCall<?> request) {
        return JSON.writeValueAsBytes(request);
    }

    static FleetCall<?> request(byte[] json) {
        return Work.unrefused(() -> JSON.readValue(json, FleetCall.class));
    }

    static byte[] success(Object value) {
        return JSON.writeValueAsBytes(new Outcome<>(value, null));
    }

    static byte[] failure(Throwable thrown) {
        return JSON.writeValueAsBytes(new Outcome<>(null, fault(cause(thrown))));
    }

    /** Returns or throws what the request did on its owner. */
    static <T> T reply(FleetCall<T> request, byte[] json) {
        TypeFactory types = JSON.getTypeFactory();
        JavaType[] result = types.findTypeParameters(types.constructType(request.getClass()), FleetCall.class);
        Outcome<T> outcome =
                Work.unrefused(() -> JSON.readValue(json, types.constructParametricType(Outcome.class, result)));
        if (outcome.fault() != null) {
            throw outcome.fault().exception();
        }
        return requireNonNull(outcome.value());
    }

    /** What a future failed with. */
    static Throwable cause(Throwable thrown) {
        return thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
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
