package dev.sortie.cluster;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a {@link ClusterNode} into the cluster and onto the roll, and finds out when it is no longer there. For one thread. */
final class Attendance {
    private static final Logger LOG = LoggerFactory.getLogger(Attendance.class);

    /** A node that is welcomed by a replica which then dies would wait for good. */
    private static final Duration LONGEST_ADMISSION = Duration.ofSeconds(20);

    private static final Duration BETWEEN_ANSWERS = Duration.ofMillis(500);

    final ClusterNode node;

    private final ClusterSettings settings;
    private Set<String> contacts = Set.of();
    private Set<String> members = Set.of();
    private long outsideAt = System.nanoTime();
    private long answeredAt = outsideAt;
    private boolean founded;
    private volatile boolean enrolled;

    Attendance(ClusterNode node, ClusterSettings settings) {
        this.node = node;
        this.settings = settings;
    }

    boolean isReady() {
        return enrolled && node.hasLocatedAll() && !node.isDowned();
    }

    /** Takes the next step. Returns why the node is out of the cluster, or null. Throws while the store is away. */
    @Nullable
    String step() {
        if (node.isDowned()) {
            return "it was downed";
        }
        if (enrolled) {
            return attend();
        }
        if (node.isUp()) {
            enrolled = node.roll.enrol(node.members());
            return enrolled ? null : "it joined replicas that are no longer the cluster";
        }
        if (!founded && !node.hasJoined()) {
            join();
            outsideAt = System.nanoTime();
        }
        return isPast(outsideAt, LONGEST_ADMISSION) ? "its admission was not completed" : null;
    }

    /** Any replica may found the cluster, but only while there is none, whether or not it could reach that one. */
    private void join() {
        List<String> alive = node.roll.others();
        if (alive.isEmpty()) {
            founded = node.roll.found();
            if (founded) {
                LOG.info("No other replica is running, so {} founds the cluster", node.address());
                node.joinSelf();
            }
            return;
        }
        Set<String> known = Stream.concat(settings.resolveSeeds(), alive.stream())
                .filter(contact -> !contact.equals(node.address()))
                .collect(Collectors.toCollection(TreeSet::new));
        if (!known.equals(contacts)) {
            contacts = known;
            LOG.info("{} asks to join the cluster at {}", node.address(), known);
            node.join(known);
        }
    }

    private @Nullable String attend() {
        if (!isPast(answeredAt, BETWEEN_ANSWERS)) {
            return null;
        }
        answeredAt = System.nanoTime();
        if (!node.roll.answer()) {
            return "the others have gone on without it";
        }
        Set<String> present = node.members();
        if (!present.equals(members)) {
            Set<String> gone = new HashSet<>(members);
            gone.removeAll(present);
            var unused = node.roll.strike(gone);
            members = present;
            LOG.info("The cluster's replicas are {}", present);
        }
        Set<String> cutOff = node.roll.cutOff();
        if (!cutOff.isEmpty()) {
            LOG.warn("Replicas {} have stopped writing to the database, and are put out of the cluster", cutOff);
            var unused = node.roll.strike(cutOff).thenAccept(struck -> node.down(struck ? cutOff : Set.of()));
        }
        return null;
    }

    private static boolean isPast(long sinceNanos, Duration time) {
        return System.nanoTime() - sinceNanos >= time.toNanos();
    }
}
