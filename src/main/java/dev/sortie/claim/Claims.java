package dev.sortie.claim;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.engine.GrantEnd;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All claims of the fleet. They have one owner, so that several resources are granted at once and cycles are seen. */
public final class Claims {
    /** The shard whose owner has the claims and the resources. Stored data depends on it. */
    public static final int SHARD = 1;

    public static final int MAX_CLAIMS = 100_000;

    private static final String KIND = "claim";

    private final LongSupplier wallMillis;
    private final Map<Claim.Kind, Arbiter> arbiters = new EnumMap<>(Claim.Kind.class);
    private final Map<String, Claim> byId = new HashMap<>();
    private final Map<String, Set<String>> byMission = new HashMap<>();
    private final Set<String> unsaved = new TreeSet<>();

    public Claims(LongSupplier wallMillis) {
        this.wallMillis = wallMillis;
    }

    public void decideBy(Claim.Kind kind, Arbiter arbiter) {
        arbiters.put(kind, arbiter);
    }

    public void restore(List<Document> stored) {
        stored.stream()
                .filter(document -> document.kind().equals(KIND))
                .forEach(document -> put(Json.read(requireNonNull(document.body()), Claim.class)));
        unsaved.clear();
    }

    public @Nullable Claim find(String id) {
        return byId.get(id);
    }

    /** The answer for a claim that has not been decided in time. */
    ClaimAnswer stillWaiting(String id) {
        Claim claim = byId.get(id);
        return new ClaimAnswer(
                Claim.Status.WAITING,
                claim == null ? "" : requireNonNull(arbiters.get(claim.kind())).obstacle(claim));
    }

    public boolean isEmpty() {
        return byId.isEmpty();
    }

    public void put(Claim claim) {
        Claim before = byId.put(claim.id(), claim);
        if (claim.status() != Claim.Status.KEPT) {
            byMission
                    .computeIfAbsent(claim.by().mission(), unused -> new TreeSet<>())
                    .add(claim.id());
        }
        unsaved.add(claim.id());
        requireNonNull(arbiters.get(claim.kind())).changed(before, claim);
    }

    public void remove(String id) {
        Claim before = byId.remove(id);
        if (before != null) {
            byMission.computeIfPresent(
                    before.by().mission(), (mission, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
            unsaved.add(id);
            requireNonNull(arbiters.get(before.kind())).changed(before, null);
        }
    }

    /** A notice may come twice, as a commit is repeated until it is confirmed. */
    void apply(ClaimNotice notice) {
        Claim known = byId.get(notice.subject());
        switch (notice.type()) {
            case OPEN -> {
                Claim claim = requireNonNull(notice.claim());
                if (known == null) {
                    put(
                            byId.size() < MAX_CLAIMS
                                    ? claim
                                    : claim.with(
                                            Claim.Status.REFUSED,
                                            "the fleet is at its limit of " + MAX_CLAIMS + " claims"));
                }
            }
            case WITHDRAW -> Stream.ofNullable(known).forEach(this::withdraw);
            case MISSION_PARKED -> of(notice.subject()).forEach(this::withdraw);
            case CLOSE -> remove(notice.subject());
            case RELEASE ->
                of(notice.subject()).stream()
                        .filter(claim -> claim.run() == notice.run())
                        .forEach(claim -> end(claim, requireNonNull(notice.end())));
            case MISSION_ENDED -> of(notice.subject()).forEach(claim -> end(claim, GrantEnd.KEPT));
        }
    }

    /** Lets the arbiters decide, and gives all that has changed since the last call. */
    List<Change> decide(Consumer<Claim> changed) {
        List<Change> changes = new ArrayList<>();
        arbiters.values().forEach(arbiter -> changes.addAll(arbiter.decide()));
        for (String id : unsaved) {
            Claim claim = byId.get(id);
            changes.add(
                    new Change.PutDocument(new Document(SHARD, KIND, id, claim == null ? null : Json.write(claim))));
            if (claim != null) {
                changed.accept(claim);
            }
        }
        unsaved.clear();
        return changes;
    }

    private List<Claim> of(String mission) {
        return byMission.getOrDefault(mission, Set.of()).stream().map(byId::get).toList();
    }

    /** Whether another mission has had the robot during this grant, and may have driven it in again. */
    private boolean isKeptSince(Claim grant, String name) {
        Claim kept = byId.get(grant.keptId(name));
        return kept != null
                && kept.since() > grant.since()
                && !kept.by().mission().equals(grant.by().mission());
    }

    private void withdraw(Claim claim) {
        if (claim.status() == Claim.Status.WAITING) {
            put(claim.with(Claim.Status.WITHDRAWN, null));
        }
    }

    private void end(Claim claim, GrantEnd end) {
        boolean granted = claim.kind() == Claim.Kind.RESOURCE && claim.status() == Claim.Status.GRANTED;
        for (String name : granted && claim.by().robot() != null ? claim.names() : List.<String>of()) {
            if (end == GrantEnd.KEPT) {
                put(claim.kept(name, wallMillis.getAsLong()));
            } else if (end == GrantEnd.VACATED && !isKeptSince(claim, name)) {
                remove(claim.keptId(name));
            }
        }
        remove(claim.id());
    }
}
