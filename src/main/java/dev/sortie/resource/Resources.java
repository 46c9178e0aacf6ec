package dev.sortie.resource;

import static java.util.Objects.requireNonNull;

import dev.sortie.claim.Arbiter;
import dev.sortie.claim.Claim;
import dev.sortie.claim.Claims;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.model.ResourceView;
import dev.sortie.script.Values;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import dev.sortie.tree.Spelling;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The site's resources: what operators define and see of them, and who is granted which. Belongs to one loop. */
public final class Resources implements Arbiter {
    public static final int MAX_RESOURCES = 10_000;
    public static final int MAX_CAPACITY = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(Resources.class);
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_.:-]{0,127}");
    private static final String KIND = "resource";
    private static final int WAITERS_SHOWN = 1000;
    private static final int WAITERS_IN_A_LIST = 20;

    /** The data of a {@code resource} event. {@code holders} and {@code kept} count occupants. */
    @Schema(name = "ResourceChange")
    public record State(String name, int capacity, int holders, int kept, int waiting, boolean deleted) {}

    private record Definition(int capacity) {}

    private final Claims claims;
    private final LongSupplier wallMillis;
    private final Map<String, Resource> resources = new TreeMap<>();
    private final NavigableSet<Claim> waiting = new TreeSet<>(Claim.ORDER);
    private final Set<String> changed = new TreeSet<>();
    private final Set<String> redefined = new TreeSet<>();
    private long grants;
    private long waitedMillis;
    private long deadlocks;

    public Resources(Claims claims, LongSupplier wallMillis) {
        this.claims = claims;
        this.wallMillis = wallMillis;
        claims.decideBy(Claim.Kind.RESOURCE, this);
    }

    /** To be called before the claims are restored. */
    public void restore(List<Document> stored) {
        for (Document document : stored) {
            if (document.kind().equals(KIND)) {
                int capacity = Json.read(requireNonNull(document.body()), Definition.class)
                        .capacity();
                resources.put(document.id(), new Resource(document.id(), capacity));
            }
        }
    }

    public List<ResourceView> list() {
        return resources.values().stream()
                .map(resource -> resource.view(WAITERS_IN_A_LIST))
                .toList();
    }

    public ResourceView view(String name) {
        return get(name).view(WAITERS_SHOWN);
    }

    /** Why a tree cannot have these resources, or null. */
    public @Nullable String unknown(Collection<String> names) {
        return names.stream()
                .filter(name -> !resources.containsKey(name))
                .findFirst()
                .map(name ->
                        "There is no resource " + Values.describe(name) + "." + Spelling.hint(name, resources.keySet()))
                .orElse(null);
    }

    /** Returns whether it is new. */
    public boolean put(String name, int capacity) {
        Resource known = resources.get(name);
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid(
                    Values.describe(name)
                            + " is no resource's name. Use up to 128 letters, digits and _ . : - and begin with a letter or digit.");
        }
        if (known == null && resources.size() >= MAX_RESOURCES) {
            throw Refusal.conflict("The site is at its limit of " + MAX_RESOURCES + " resources.");
        }
        if (known != null && known.occupants.size() > capacity) {
            throw Refusal.conflict("The resource has " + known.occupants.size()
                    + " holders now. Lower its capacity when they have left.");
        }
        resources.computeIfAbsent(name, unused -> new Resource(name, capacity)).capacity = capacity;
        redefined.add(name);
        changed.add(name);
        return known == null;
    }

    public ResourceView delete(String name) {
        Resource resource = get(name);
        if (!resource.occupants.isEmpty() || !resource.waiting.isEmpty()) {
            throw Refusal.conflict(
                    "The resource is held or waited for. Cancel those missions, and release what their robots keep.");
        }
        resources.remove(name);
        redefined.add(name);
        changed.add(name);
        return resource.view(0);
    }

    /**
     * Takes an operator's word that a robot is out of a resource. Naming the robot and the mission that it has the
     * grant from keeps a late request from ending a grant that the operator has not seen.
     */
    public Claim release(String name, @Nullable String robot, @Nullable String mission, String by) {
        Resource resource = get(name);
        List<Claim> meant = resource.kept().stream()
                .filter(claim -> (robot == null || robot.equals(claim.by().robot()))
                        && (mission == null || mission.equals(claim.by().mission())))
                .toList();
        if (meant.size() > 1) {
            throw Refusal.conflict("Several robots keep the resource. Name one in 'robot'.");
        }
        if (meant.isEmpty()) {
            throw Refusal.conflict((robot == null && mission == null ? "No robot keeps" : "That holder does not keep")
                    + " the resource from a mission that is done with it."
                    + (resource.occupants.values().stream()
                                    .flatMap(Set::stream)
                                    .noneMatch(grant -> robot == null
                                            || robot.equals(grant.by().robot()))
                            ? ""
                            : " A grant that is in use ends only with its mission's step: cancel the mission first."));
        }
        Claim kept = meant.get(0);
        claims.remove(kept.id());
        LOG.atInfo()
                .addKeyValue("robot", kept.by().robot())
                .addKeyValue("by", by)
                .log(
                        "Resource {}: released from robot {} by {}",
                        name,
                        kept.by().robot(),
                        StringUtils.normalizeSpace(by));
        return kept;
    }

    public ResourceCounts counts() {
        return new ResourceCounts(
                resources.keySet().stream().map(this::state).toList(), grants, waitedMillis, deadlocks);
    }

    @Override
    public void changed(@Nullable Claim before, @Nullable Claim after) {
        if (before != null) {
            waiting.remove(before);
            forEachResource(before, Resource::remove);
        }
        if (after != null) {
            if (after.status() == Claim.Status.WAITING) {
                waiting.add(after);
            }
            forEachResource(after, Resource::add);
        }
    }

    @Override
    public String obstacle(Claim claim) {
        for (String name : claim.names()) {
            Resource resource = resources.get(name);
            if (resource != null && resource.kept().size() >= resource.capacity && !resource.isHeldBy(claim)) {
                return "The robot " + resource.kept().get(0).by().robot() + " has kept " + name
                        + ", and may stand in it. Drive it out, or move it by hand and release the resource.";
            }
        }
        return "";
    }

    @Override
    public List<Change> decide() {
        for (Claim claim : List.copyOf(waiting)) {
            String unknown = unknown(claim.names());
            if (unknown != null) {
                claims.put(
                        claim.with(Claim.Status.REFUSED, StringUtils.uncapitalize(StringUtils.stripEnd(unknown, "."))));
            }
        }
        for (boolean again = !changed.isEmpty(); again; again = breakCycle()) {
            GrantRound.run(resources, List.copyOf(waiting), this::grant);
        }
        List<Change> changes = new ArrayList<>();
        for (String name : redefined) {
            Resource resource = resources.get(name);
            String body = resource == null ? null : Json.write(new Definition(resource.capacity));
            changes.add(new Change.PutDocument(new Document(Claims.SHARD, KIND, name, body)));
        }
        changed.forEach(name -> changes.add(new Change.Announce("resource", null, Json.write(state(name)))));
        redefined.clear();
        changed.clear();
        return changes;
    }

    private void grant(Claim claim) {
        long now = wallMillis.getAsLong();
        grants++;
        waitedMillis += Math.max(0, now - claim.since());
        claims.put(claim.granted(now));
    }

    /** Returns whether there was one. Ids sort by the time of submission. */
    private boolean breakCycle() {
        List<Deadlocks.Step> cycle = Deadlocks.findCycle(resources, waiting);
        cycle.stream()
                .map(Deadlocks.Step::claim)
                .max(Comparator.comparing(claim -> claim.by().mission()))
                .ifPresent(youngest -> {
                    deadlocks++;
                    claims.put(youngest.with(Claim.Status.DEADLOCKED, Deadlocks.describe(cycle)));
                });
        return !cycle.isEmpty();
    }

    private void forEachResource(Claim claim, BiConsumer<Resource, Claim> change) {
        for (String name : claim.names()) {
            Resource resource = resources.get(name);
            if (resource != null) {
                change.accept(resource, claim);
                changed.add(name);
            }
        }
    }

    private State state(String name) {
        Resource resource = resources.get(name);
        return resource == null
                ? new State(name, 0, 0, 0, 0, true)
                : new State(
                        name,
                        resource.capacity,
                        resource.occupants.size(),
                        resource.kept().size(),
                        resource.waiting.size(),
                        false);
    }

    private Resource get(String name) {
        Resource resource = resources.get(name);
        if (resource == null) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, requireNonNull(unknown(List.of(name))));
        }
        return resource;
    }
}
