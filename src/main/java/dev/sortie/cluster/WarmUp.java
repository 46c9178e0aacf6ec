package dev.sortie.cluster;

import dev.sortie.archive.Archive;
import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import dev.sortie.simrobot.Behavior;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.RobotObserver;
import dev.sortie.simrobot.server.GrpcRobotServer;
import dev.sortie.simrobot.server.HttpRobotServer;
import dev.sortie.simrobot.server.Listening;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exercises recovery and the adapters before the replica joins. Otherwise the first robots that it is given would stand
 * still for a second or two while those classes are loaded.
 */
final class WarmUp {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
    private static final long TIMEOUT_SECONDS = 5;

    private WarmUp() {}

    static void run(Archive archive, RobotAdapter http, RobotAdapter grpc) {
        archive.warmUpRecovery();
        String token = UUID.randomUUID().toString();
        Listening listening = new Listening(Listening.onLoopback().address(), token, null);
        Loop loop = new Loop(Time.system());
        LoopThread thread = new LoopThread(loop, "sortie-warm-up");
        LiveRobot robot = new LiveRobot(loop, Behavior.DEFAULT, RobotObserver.NONE);
        try (thread;
                HttpRobotServer httpRobot = new HttpRobotServer(listening, id -> robot);
                GrpcRobotServer grpcRobot = new GrpcRobotServer(listening, id -> robot)) {
            drive(http, listening, httpRobot.port(), token);
            drive(grpc, listening, grpcRobot.port(), token);
        } catch (RuntimeException e) {
            LOG.debug("The warm-up failed, so the first handover will be slower", e);
        }
    }

    private static void drive(RobotAdapter adapter, Listening listening, int port, String token) {
        String url = adapter.name() + "://"
                + ClusterSettings.literal(listening.address().getAddress()) + ":" + port;
        CompletableFuture<Boolean> firstReport = new CompletableFuture<>();
        Connection connection = adapter.connect(
                new RobotSpec("warm-up", adapter.name(), url, token, null, Map.of()), 1, new Connection.Listener() {
                    @Override
                    public void report(Report report, int bytes) {
                        firstReport.complete(true);
                    }

                    @Override
                    public void closed(String reason) {
                        firstReport.completeExceptionally(new IllegalStateException(reason));
                    }
                });
        try {
            firstReport
                    .thenCompose(unused ->
                            connection.start(new Start(adapter.name(), "Work", Map.of("ms", 0.0), "", 1, null)))
                    .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join();
        } finally {
            connection.close();
        }
    }
}
