package dev.sortie.exploration;

import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.exploration.ActionOutcomes.Outcome;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.simulation.ScriptedCall;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which an {@link HttpRequest} can end. Whatever is listed, it can succeed, and it can get no reply. */
final class CallOutcomes {
    /** Stands for every reply that is no success, if no status is listed. */
    private static final double SERVER_ERROR = 500;

    private final HttpRequest call;

    /** By all that the tree sees of them, so that no two are alike. */
    private final Map<List<?>, Outcome> outcomes = new LinkedHashMap<>();

    private CallOutcomes(HttpRequest call) {
        this.call = call;
    }

    /** {@code responses} is null if the tree keeps none. */
    static Stream<Outcome> of(
            HttpRequest call, List<@Nullable Object> listedStatuses, @Nullable List<@Nullable Object> responses) {
        Set<Double> statuses = new LinkedHashSet<>();
        listedStatuses.stream().filter(Objects::nonNull).forEach(status -> statuses.add(ScriptedCall.status(status)));
        if (statuses.stream().noneMatch(ScriptedCall::isSuccess)) {
            statuses.add(ScriptedCall.OK);
        }
        if (listedStatuses.isEmpty()) {
            statuses.add(SERVER_ERROR);
        }
        List<@Nullable Object> bodies = responses != null ? responses : Collections.singletonList(null);
        ActionOutcomes.checkCount(call, (long) statuses.size() * bodies.size());
        CallOutcomes all = new CallOutcomes(call);
        statuses.forEach(status -> bodies.forEach(body -> all.add(ScriptedCall.isSuccess(status), status, body)));
        all.add(false, ScriptedCall.NO_REPLY, null);
        if (call.keepsResponse()) {
            // The reply may break off, or be too large.
            statuses.stream().filter(ScriptedCall::isSuccess).forEach(status -> all.add(false, status, null));
        }
        return all.outcomes.values().stream();
    }

    private void add(boolean success, double status, @Nullable Object response) {
        Work.count(2L * HeapSize.MAP + 3L * HeapSize.MAP_ENTRY);
        Outcome outcome = Outcome.of(call, success, ScriptedCall.outputs(status, response));
        outcomes.putIfAbsent(List.of(success, Arrays.asList(outcome.values())), outcome);
    }
}
