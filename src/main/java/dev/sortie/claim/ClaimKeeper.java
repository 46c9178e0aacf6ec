package dev.sortie.claim;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * Works through the missions' notices in rounds: it reads them from the store, has the claims decided, and commits the
 * outcome. Only then does a mission hear of it. Belongs to the loop of the shard that owns the claims.
 */
public final class ClaimKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(ClaimKeeper.class);
    private static final long LONGEST_WAIT_MILLIS = 5000;
    private static final long POLL_MILLIS = 1000;

    /** The shard's way to the store. */
    public interface Store {
        /** The result comes on any thread. */
        CompletableFuture<List<Document>> read(String kind);

        /** Runs {@code then} on the loop once the changes are on disk. The result fails at the first delay. */
        CompletableFuture<?> commit(List<Change> changes, Runnable then);
    }

    private final Loop loop;
    private final Claims claims;
    private final Store store;
    private final Timer nextRound;
    private final Map<String, CompletableFuture<ClaimAnswer>> asking = new HashMap<>();

    /** The claims whose latest change is on its way to the store. */
    private final Set<String> writing = new HashSet<>();

    private final Set<String> unreadable = new HashSet<>();
    private CompletableFuture<@Nullable Void> nextCommit = new CompletableFuture<>();
    private boolean inRound;
    private boolean wantsRound;
    private boolean closed;

    public ClaimKeeper(Loop loop, Claims claims, Store store) {
        this.loop = loop;
        this.claims = claims;
        this.store = store;
        nextRound = Timer.of(loop, this::read);
    }

    /** Has a round begin soon. */
    public void wake() {
        wantsRound = true;
        if (!inRound && !closed) {
            nextRound.fireNext();
        }
    }

    /** Completes once what an operator has just changed is on disk. */
    public CompletableFuture<@Nullable Void> whenStored() {
        wake();
        return nextCommit;
    }

    public CompletableFuture<ClaimAnswer> awaitAnswer(String id) {
        Claim claim = claims.find(id);
        if (claim != null && claim.status() != Claim.Status.WAITING && !writing.contains(id)) {
            return CompletableFuture.completedFuture(ClaimAnswer.of(claim));
        }
        if (claim == null) {
            wake();
        }
        return asking.computeIfAbsent(id, unused -> {
            CompletableFuture<ClaimAnswer> answer = new CompletableFuture<>();
            loop.after(LONGEST_WAIT_MILLIS, () -> {
                asking.remove(id, answer);
                if (!answer.isDone()) {
                    answer.complete(claims.stillWaiting(id));
                }
            });
            return answer;
        });
    }

    public void close() {
        closed = true;
        nextRound.cancel();
        nextCommit.completeExceptionally(Refusal.notOwner());
        List.copyOf(asking.values()).forEach(answer -> answer.completeExceptionally(Refusal.notOwner()));
    }

    private void read() {
        inRound = true;
        wantsRound = false;
        var unused = store.read(ClaimNotice.KIND)
                .whenComplete(
                        (notices, storeIsDown) -> loop.execute(() -> decide(requireNonNullElse(notices, List.of()))));
    }

    private void decide(List<Document> notices) {
        if (closed) {
            return;
        }
        Map<Document, ClaimNotice> readable = new LinkedHashMap<>();
        notices.forEach(document -> parse(document).ifPresent(notice -> readable.put(document, notice)));
        readable.values().stream()
                .sorted(Comparator.comparing(ClaimNotice::type))
                .forEach(claims::apply);
        List<Change> changes = new ArrayList<>(claims.decide(claim -> writing.add(claim.id())));
        readable.keySet().forEach(notice -> changes.add(new Change.PutDocument(notice.removed())));
        CompletableFuture<@Nullable Void> stored = nextCommit;
        nextCommit = new CompletableFuture<>();
        if (changes.isEmpty()) {
            committed(stored);
        } else {
            var unused = store.commit(changes, () -> committed(stored)).exceptionally(delayed -> {
                loop.execute(() -> stored.completeExceptionally(delayed));
                return null;
            });
        }
    }

    /** One that is damaged, or of a later release, stays in the store and holds up only its own mission. */
    private Optional<ClaimNotice> parse(Document document) {
        try {
            return Optional.of(Json.read(requireNonNull(document.body()), ClaimNotice.class));
        } catch (JacksonException e) {
            if (unreadable.add(document.id())) {
                LOG.error("The stored notice '{}' of a claim cannot be read here", document.id());
            }
            return Optional.empty();
        }
    }

    private void committed(CompletableFuture<@Nullable Void> stored) {
        for (String id : writing) {
            Claim claim = claims.find(id);
            CompletableFuture<ClaimAnswer> answer =
                    claim == null || claim.status() == Claim.Status.WAITING ? null : asking.remove(id);
            if (claim != null && answer != null) {
                answer.complete(ClaimAnswer.of(claim));
            }
        }
        writing.clear();
        stored.complete(null);
        inRound = false;
        if (wantsRound) {
            nextRound.fireNext();
        } else if (!claims.isEmpty() || !asking.isEmpty()) {
            nextRound.fireAt(loop.now() + POLL_MILLIS);
        }
    }
}
