package dev.sortie.resource;

import static java.util.Objects.requireNonNull;

import dev.sortie.claim.Claim;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds claims that wait for each other. A grant is stuck while a claim inside it waits, or a claim of a mission that
 * has taken its robot. Any other grant ends in time, if only through an operator. A claim is stuck if one of its
 * resources is full of grants that are stuck.
 */
final class Deadlocks {
    /** {@code claim} waits for a place in {@code resource}. */
    record Step(Claim claim, Resource resource) {}

    private final Map<String, Resource> resources;

    /** The waiting claims that may be stuck, by their occupants. */
    private final Map<String, List<Claim>> stuck;

    private Deadlocks(Map<String, Resource> resources, Collection<Claim> waiting) {
        this.resources = resources;
        stuck = waiting.stream()
                .collect(Collectors.groupingBy(
                        claim -> claim.by().occupant(), TreeMap::new, Collectors.toCollection(ArrayList::new)));
    }

    /** One cycle, in which each claim waits for a grant that the next one lies inside. Empty if there is none. */
    static List<Step> findCycle(Map<String, Resource> resources, Collection<Claim> waiting) {
        return new Deadlocks(resources, waiting).find();
    }

    static String describe(List<Step> cycle) {
        return IntStream.range(0, cycle.size())
                .mapToObj(i -> cycle.get(i).claim().by().describe() + " holds "
                        + cycle.get(Math.floorMod(i - 1, cycle.size())).resource().name + " and waits for "
                        + cycle.get(i).resource().name)
                .collect(Collectors.joining("; "));
    }

    private List<Step> find() {
        Deque<Claim> toCheck =
                stuck.values().stream().flatMap(List::stream).collect(Collectors.toCollection(ArrayDeque::new));
        Map<String, Set<Resource>> held = new HashMap<>();
        toCheck.stream()
                .flatMap(claim -> claim.names().stream())
                .distinct()
                .map(resources::get)
                .forEach(resource -> resource.occupants
                        .keySet()
                        .forEach(occupant -> held.computeIfAbsent(occupant, unused -> new LinkedHashSet<>())
                                .add(resource)));
        Set<Resource> freed = new HashSet<>();
        while (!toCheck.isEmpty()) {
            Claim claim = toCheck.remove();
            if (isStuck(claim) && obstacle(claim, freed).isEmpty()) {
                requireNonNull(stuck.get(claim.by().occupant())).remove(claim);
                held.getOrDefault(claim.by().occupant(), Set.of()).stream()
                        .filter(resource -> !freed.contains(resource))
                        .forEach(resource -> toCheck.addAll(resource.waiting));
            }
        }
        List<Step> path = new ArrayList<>();
        Map<String, Integer> places = new HashMap<>();
        Claim claim = stuck.values().stream().flatMap(List::stream).findFirst().orElse(null);
        while (claim != null && places.putIfAbsent(claim.id(), path.size()) == null) {
            Resource resource = obstacle(claim, freed).orElseThrow();
            path.add(new Step(claim, resource));
            claim = resource.occupants.values().stream()
                    .flatMap(this::stuckInside)
                    .findFirst()
                    .orElseThrow();
        }
        return claim == null ? List.of() : path.subList(requireNonNull(places.get(claim.id())), path.size());
    }

    private boolean isStuck(Claim claim) {
        return stuck.getOrDefault(claim.by().occupant(), List.of()).contains(claim);
    }

    /** {@code freed} gathers the resources that are known to have room sooner or later. */
    private Optional<Resource> obstacle(Claim claim, Set<Resource> freed) {
        for (String name : claim.names()) {
            Resource resource = requireNonNull(resources.get(name));
            if (!resource.isHeldBy(claim) && !freed.contains(resource)) {
                if (resource.room() <= 0
                        && resource.occupants.values().stream()
                                .allMatch(
                                        grants -> stuckInside(grants).findAny().isPresent())) {
                    return Optional.of(resource);
                }
                freed.add(resource);
            }
        }
        return Optional.empty();
    }

    private Stream<Claim> stuckInside(Collection<Claim> grants) {
        return grants.stream()
                .filter(grant -> grant.status() == Claim.Status.GRANTED)
                .flatMap(grant -> stuck.getOrDefault(grant.by().occupant(), List.of()).stream()
                        .filter(inner -> inner.within().contains(grant.run())
                                || !inner.by().mission().equals(grant.by().mission())));
    }
}
