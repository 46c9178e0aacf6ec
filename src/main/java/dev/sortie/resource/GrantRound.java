package dev.sortie.resource;

import dev.sortie.claim.Claim;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Goes once through the waiting claims, by priority and age, and grants those that have room. A claim that must wait
 * keeps a place in each of its resources, or one for {@code a;b} would never find both free.
 */
final class GrantRound {
    private final Map<String, Resource> resources;

    /** For each resource, the earlier claims that wait for it. */
    private final Map<Resource, List<Claim>> ahead = new HashMap<>();

    private final Map<String, Set<String>> awaitedOccupants = new HashMap<>();
    private final Map<String, List<Claim>> waitsByOccupant;

    private GrantRound(Map<String, Resource> resources, List<Claim> waiting) {
        this.resources = resources;
        waitsByOccupant = waiting.stream()
                .collect(Collectors.groupingBy(claim -> claim.by().occupant()));
    }

    static void run(Map<String, Resource> resources, List<Claim> waiting, Consumer<Claim> grant) {
        GrantRound round = new GrantRound(resources, waiting);
        for (Claim claim : waiting) {
            if (round.wanted(claim).allMatch(resource -> round.hasRoom(resource, claim))) {
                grant.accept(claim);
                round.awaitedOccupants.clear();
            } else {
                round.wanted(claim)
                        .forEach(resource -> round.ahead
                                .computeIfAbsent(resource, unused -> new ArrayList<>())
                                .add(claim));
            }
        }
    }

    /** Those of its resources in which it needs room. */
    private Stream<Resource> wanted(Claim claim) {
        return claim.names().stream().map(resources::get).filter(resource -> !resource.isHeldBy(claim));
    }

    /** A place is not kept against someone whom its claim is itself waiting for, as neither would ever go on. */
    private boolean hasRoom(Resource resource, Claim claim) {
        int room = resource.room();
        List<Claim> earlier = ahead.getOrDefault(resource, List.of());
        for (int i = 0; i < earlier.size() && room > 0 && room <= earlier.size() - i; i++) {
            if (!awaitedBy(earlier.get(i)).contains(claim.by().occupant())) {
                room--;
            }
        }
        return room > 0;
    }

    /** All occupants that a claim may be waiting for, directly or through others that wait. */
    private Set<String> awaitedBy(Claim claim) {
        return awaitedOccupants.computeIfAbsent(claim.id(), unused -> {
            Set<String> occupants = new HashSet<>();
            Set<Resource> seen = new HashSet<>();
            Deque<Claim> next = new ArrayDeque<>(List.of(claim));
            while (!next.isEmpty()) {
                for (Resource resource : wanted(next.remove()).filter(seen::add).toList()) {
                    next.addAll(ahead.getOrDefault(resource, List.of()));
                    resource.occupants.keySet().stream()
                            .filter(occupants::add)
                            .forEach(occupant -> next.addAll(waitsByOccupant.getOrDefault(occupant, List.of())));
                }
            }
            return occupants;
        });
    }
}
