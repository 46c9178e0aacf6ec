package dev.sortie.resource;

import dev.sortie.claim.Claim;
import dev.sortie.model.ResourceView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** One resource, with the claims that name it. */
final class Resource {
    final String name;
    int capacity;

    /** The granted and kept claims of each occupant. */
    final Map<String, NavigableSet<Claim>> occupants = new TreeMap<>();

    final NavigableSet<Claim> waiting = new TreeSet<>(Claim.ORDER);

    Resource(String name, int capacity) {
        this.name = name;
        this.capacity = capacity;
    }

    int room() {
        return capacity - occupants.size();
    }

    boolean isHeldBy(Claim claim) {
        return occupants.containsKey(claim.by().occupant());
    }

    void add(Claim claim) {
        if (claim.status() == Claim.Status.WAITING) {
            waiting.add(claim);
        } else if (claim.status() == Claim.Status.GRANTED || claim.status() == Claim.Status.KEPT) {
            occupants
                    .computeIfAbsent(claim.by().occupant(), unused -> new TreeSet<>(Claim.ORDER))
                    .add(claim);
        }
    }

    void remove(Claim claim) {
        waiting.remove(claim);
        occupants.computeIfPresent(
                claim.by().occupant(), (occupant, its) -> its.remove(claim) && its.isEmpty() ? null : its);
    }

    /** The grants that stay with robots whose missions are done with them. */
    List<Claim> kept() {
        return occupants.values().stream()
                .map(Resource::shown)
                .filter(claim -> claim.status() == Claim.Status.KEPT)
                .toList();
    }

    ResourceView view(int mostShown) {
        return new ResourceView(
                name,
                capacity,
                occupants.values().stream()
                        .map(Resource::shown)
                        .map(claim -> new ResourceView.Holder(
                                claim.by().mission(),
                                claim.by().name(),
                                claim.by().robot(),
                                Instant.ofEpochMilli(claim.since()),
                                claim.status() == Claim.Status.KEPT))
                        .toList(),
                waiting.stream()
                        .limit(mostShown)
                        .map(claim -> new ResourceView.Waiter(
                                claim.by().mission(),
                                claim.by().name(),
                                claim.by().robot(),
                                Instant.ofEpochMilli(claim.since()),
                                claim.by().priority(),
                                claim.names()))
                        .toList(),
                waiting.size());
    }

    /** A grant that is in use says more than one that was kept from before. */
    private static Claim shown(NavigableSet<Claim> claims) {
        return claims.stream()
                .filter(claim -> claim.status() == Claim.Status.GRANTED)
                .findFirst()
                .orElseGet(claims::first);
    }
}
