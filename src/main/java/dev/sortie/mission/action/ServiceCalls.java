package dev.sortie.mission.action;

import dev.sortie.common.Json;
import dev.sortie.executor.Loop;
import dev.sortie.gateway.CallResult;
import dev.sortie.gateway.OutsideService;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.model.EventData;
import dev.sortie.store.Change;
import dev.sortie.store.Journal;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** What the calls of one shard's missions share. Belongs to the shard's loop. */
public final class ServiceCalls {
    /** A handover waits for a call that cannot be repeated until that is this old. */
    private static final long HANDOVER_WAIT_MILLIS = 2000;

    private static final Logger LOG = LoggerFactory.getLogger(ServiceCalls.class);

    final Loop loop;
    final Journal journal;
    final ServiceDirectory services;

    private final Consumer<Change> commit;

    /** The calls under way that the next owner could not repeat, and when each was sent. */
    private final Map<ServiceAttempt, Long> unrepeatable = new HashMap<>();

    private @Nullable CompletableFuture<@Nullable Void> drained;

    public ServiceCalls(Loop loop, Journal journal, ServiceDirectory services, Consumer<Change> commit) {
        this.loop = loop;
        this.journal = journal;
        this.services = services;
        this.commit = commit;
    }

    /** Sends no more calls, and completes once those are answered or overdue that a handover would leave in doubt. */
    public CompletableFuture<@Nullable Void> drain() {
        CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        drained = done;
        if (unrepeatable.isEmpty()) {
            done.complete(null);
        } else {
            long left = Collections.max(unrepeatable.values()) + HANDOVER_WAIT_MILLIS - loop.now();
            loop.after(Math.max(0, left), () -> done.complete(null));
        }
        return done;
    }

    boolean isDraining() {
        return drained != null;
    }

    void sentUnrepeatable(ServiceAttempt call) {
        unrepeatable.put(call, loop.now());
    }

    void closed(ServiceAttempt call) {
        CompletableFuture<@Nullable Void> done = drained;
        if (unrepeatable.remove(call) != null && unrepeatable.isEmpty() && done != null) {
            // The mission is in the middle of a step.
            loop.execute(() -> done.complete(null));
        }
    }

    /** Tells the log and the fleet's stream when a service stops answering, and when it answers again. */
    void heardFrom(OutsideService service, CallResult result) {
        boolean answers = result.status() != 0;
        if (result.outcome() != CallResult.Outcome.REFUSED && service.setAnswering(answers)) {
            LOG.atLevel(answers ? Level.INFO : Level.WARN)
                    .log(
                            "Service {} {}",
                            service.name(),
                            answers ? "answers again" : "did not answer: " + result.message());
            EventData.ServiceChange event =
                    new EventData.ServiceChange(service.name(), answers, answers ? null : result.message());
            commit.accept(new Change.Announce("service", null, Json.write(event)));
        }
    }
}
