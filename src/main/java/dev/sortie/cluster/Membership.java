package dev.sortie.cluster;

import dev.sortie.service.Placement;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Keeps this replica in the cluster from its start to its shutdown. When evicted, it releases its shards and rejoins.
 */
final class Membership implements Placement, HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final long STEP_MILLIS = 100;
    private static final long LEAVE_SECONDS = 20;
    private static final long END_SECONDS = 5;

    private record Incarnation(ClusterNode node, NodeLifecycle lifecycle) {}

    private final ClusterNode.Parts parts;
    private final JoinBackoff joinBackoff;
    private final Runnable beforeLeaving;
    private final ScheduledExecutorService thread;
    private volatile @Nullable Incarnation current;
    private boolean failing;
    private boolean leaving;

    Membership(ClusterNode.Parts parts, Runnable beforeLeaving) {
        this.parts = parts;
        joinBackoff = new JoinBackoff(parts.time());
        this.beforeLeaving = beforeLeaving;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("sortie-cluster-");
        threads.setDaemon(true);
        thread = Executors.newSingleThreadScheduledExecutor(threads);
        parts.metrics().gauge("replicas", "Members of the cluster", () -> count(ClusterNode::members));
        parts.metrics().gauge("unreachable", "Members that do not answer", () -> count(ClusterNode::unreachable));
        parts.metrics().gauge("shards.unplaced", "Shards without a known owner", parts.directory()::unplaced);
    }

    @Override
    public void start() {
        current = begin();
        var unused = thread.scheduleWithFixedDelay(this::step, 0, STEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void stop() {
        beforeLeaving.run();
        // Heartbeats continue during the handover, since a replica that stops sending them is evicted.
        Incarnation last =
                CompletableFuture.supplyAsync(this::beginToLeave, thread).join();
        if (last != null && last.node().isUp() && last.node().members().size() > 1) {
            finish(last.node().leave(), LEAVE_SECONDS, "Handing the shards over");
        }
        CompletableFuture.runAsync(this::end, thread).join();
        thread.shutdownNow();
    }

    @Override
    public boolean isReady() {
        Incarnation now = current;
        return now != null && now.lifecycle().isMember() && now.node().hasLocatedAll();
    }

    /** Unlike the fleet's health, it stays up while the database is unavailable for all replicas. */
    @Override
    public Health health() {
        return (isReady() ? Health.up() : Health.down()).build();
    }

    private @Nullable Incarnation beginToLeave() {
        leaving = true;
        return current;
    }

    private Incarnation begin() {
        ClusterNode node = new ClusterNode(parts);
        return new Incarnation(
                node, new NodeLifecycle(node, node.table, joinBackoff, parts.settings()::resolveSeeds, parts.time()));
    }

    private void step() {
        try {
            Incarnation now = current;
            if (now == null) {
                current = leaving ? null : begin();
                return;
            }
            String reason = now.lifecycle().step();
            if (reason != null && !leaving) {
                LOG.warn(
                        "This replica is out of the cluster, because {}. It releases its shards and joins again",
                        reason);
                parts.metrics().rejoins.increment();
                end();
            }
            failing = false;
        } catch (RuntimeException e) {
            // The journal reports an outage of the store.
            if (!failing && !(e instanceof DataAccessException)) {
                LOG.error("This replica cannot take part in the cluster, and keeps trying", e);
            }
            failing = true;
        }
    }

    private void end() {
        Incarnation last = current;
        current = null;
        if (last != null) {
            CompletableFuture<?> ended = last.node().terminate();
            finish(ended, END_SECONDS, "Ending the actor system");
            finish(parts.transitions().releaseAll(), END_SECONDS, "Storing the last checkpoints");
            last.node().table.close();
            if (!ended.isDone() && !leaving) {
                LOG.error(
                        "The cluster's port is still taken, so this replica cannot join again. It exits to be restarted");
                leaving = true;
                // On another thread, because the shutdown waits for this one.
                new Thread(() -> System.exit(1), "sortie-exit").start();
            }
        }
    }

    private int count(Function<ClusterNode, Set<String>> members) {
        Incarnation now = current;
        return now == null ? 0 : members.apply(now.node()).size();
    }

    private static void finish(CompletableFuture<?> work, long seconds, String what) {
        try {
            work.copy().orTimeout(seconds, TimeUnit.SECONDS).join();
        } catch (CompletionException e) {
            LOG.warn("{} did not finish within {} s", what, seconds);
        }
    }
}
