package dev.sortie.rendezvous;

import dev.sortie.claim.Arbiter;
import dev.sortie.claim.Claim;
import dev.sortie.claim.Claims;
import dev.sortie.common.Json;
import dev.sortie.script.Values;
import dev.sortie.store.Change;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Counts who has come to each rendezvous, and lets them all go on together. */
public final class RendezvousPoints implements Arbiter {
    /** The data of a {@code rendezvous} event. */
    @Schema(name = "Meeting")
    public record Met(String name, List<String> missions) {}

    private final Claims claims;

    /** Each in the order of arrival. */
    private final Map<String, NavigableSet<Claim>> waiting = new HashMap<>();

    private final Set<String> changed = new TreeSet<>();
    private long met;

    public RendezvousPoints(Claims claims) {
        this.claims = claims;
        claims.decideBy(Claim.Kind.RENDEZVOUS, this);
    }

    public int waitingParties() {
        return waiting.values().stream().mapToInt(Set::size).sum();
    }

    /** How many have taken place under this owner. */
    public long met() {
        return met;
    }

    @Override
    public void changed(@Nullable Claim before, @Nullable Claim after) {
        if (before != null) {
            waiting.computeIfPresent(
                    name(before), (name, parties) -> parties.remove(before) && parties.isEmpty() ? null : parties);
        }
        if (after != null && after.status() == Claim.Status.WAITING) {
            waiting.computeIfAbsent(
                            name(after),
                            name -> new TreeSet<>(
                                    Comparator.comparingLong(Claim::since).thenComparing(Claim::id)))
                    .add(after);
            changed.add(name(after));
        }
    }

    @Override
    public List<Change> decide() {
        List<Change> events = new ArrayList<>();
        for (String name : changed) {
            List<Claim> present = new ArrayList<>();
            for (Claim party : List.copyOf(waiting.getOrDefault(name, Collections.emptyNavigableSet()))) {
                Claim first = present.isEmpty() ? party : present.get(0);
                if (party.parties() != first.parties()) {
                    claims.put(party.with(
                            Claim.Status.REFUSED,
                            "it expects " + party.parties() + " parties at " + Values.describe(name) + ", where "
                                    + first.by().describe() + " waits for " + first.parties()));
                    continue;
                }
                present.add(party);
                if (present.size() >= party.parties()) {
                    events.add(meet(name, present));
                    present.clear();
                }
            }
        }
        changed.clear();
        return events;
    }

    private Change meet(String name, List<Claim> parties) {
        met++;
        parties.forEach(party -> claims.put(party.with(Claim.Status.GRANTED, null)));
        List<String> missions =
                parties.stream().map(party -> party.by().mission()).toList();
        return new Change.Announce("rendezvous", null, Json.write(new Met(name, missions)));
    }

    private static String name(Claim claim) {
        return claim.names().get(0);
    }
}
