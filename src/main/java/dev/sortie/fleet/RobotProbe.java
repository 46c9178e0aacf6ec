package dev.sortie.fleet;

import dev.sortie.archive.Archive;
import dev.sortie.model.RobotIdentity;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotLocation;
import dev.sortie.robot.RobotSpec;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Connects to a robot once, to read its boot id before it is added. It may be one that is driven under another id, and
 * a higher epoch than that one's would lock its owner out. So the shards' epochs are tried from the lowest up, each twice,
 * since a refusal cannot be told from a connection that broke.
 */
final class RobotProbe {
    private static final long TIMEOUT_MILLIS = 2000;

    private final RobotAdapter adapter;
    private final RobotSpec robot;
    private final RobotLocation location;
    private final Iterator<Long> epochs;
    private final Executor pool;
    private final CompletableFuture<RobotIdentity> result = new CompletableFuture<>();

    private RobotProbe(
            RobotAdapter adapter, RobotSpec robot, RobotLocation location, List<Long> epochs, Executor pool) {
        this.adapter = adapter;
        this.robot = robot;
        this.location = location;
        this.epochs = epochs.stream().flatMap(epoch -> Stream.of(epoch, epoch)).iterator();
        this.pool = pool;
    }

    /** Refuses settings that could never work. The result is empty if the adapter does not say where its robots are. */
    static CompletableFuture<Optional<RobotIdentity>> identify(LocalFleet fleet, RobotSpec robot) {
        return CompletableFuture.runAsync(
                        () -> fleet.adapters().check(robot), fleet.pools().reader())
                .thenCompose(unused -> {
                    fleet.journal().requireHealthy();
                    RobotAdapter adapter = fleet.adapters().of(robot);
                    RobotLocation location = adapter.location(robot);
                    RobotIdentity known = fleet.directory().identity(robot.id());
                    if (location == null || (known != null && known.location().equals(location))) {
                        return CompletableFuture.completedFuture(Optional.ofNullable(location == null ? null : known));
                    }
                    return fleet.readArchive(Archive::epochs)
                            .thenCompose(epochs -> new RobotProbe(
                                            adapter,
                                            robot,
                                            location,
                                            epochs,
                                            fleet.pools().reader())
                                    .run())
                            .thenApply(Optional::of);
                });
    }

    private CompletableFuture<RobotIdentity> run() {
        tryNextEpoch();
        return result.completeOnTimeout(unheard(), TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void tryNextEpoch() {
        if (result.isDone() || !epochs.hasNext()) {
            result.complete(unheard());
            return;
        }
        CompletableFuture<Boolean> refused = new CompletableFuture<>();
        long epoch = epochs.next();
        Connection connection = adapter.connect(robot, epoch, new Connection.Listener() {
            @Override
            public void report(Report report, int bytes) {
                result.complete(new RobotIdentity(location, true, report.bootId(), epoch));
            }

            @Override
            public void closed(String reason) {
                refused.complete(true);
            }
        });
        var unused = CompletableFuture.anyOf(result, refused)
                .thenRunAsync(
                        () -> {
                            connection.close();
                            tryNextEpoch();
                        },
                        pool);
    }

    private RobotIdentity unheard() {
        return new RobotIdentity(location, false, null);
    }
}
