package dev.sortie.testing;

import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.robot.RobotSpec;
import dev.sortie.simrobot.Behavior;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.server.GrpcRobotDialer;
import dev.sortie.simrobot.server.GrpcRobotServer;
import dev.sortie.simrobot.server.HttpRobotServer;
import dev.sortie.simrobot.server.Listening;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A simulated robot outside the service, with a log of what it did. Serve it, and give Sortie the URL. */
public final class TestRobot implements AutoCloseable {
    private final Loop loop = new Loop(Time.system());
    private final LoopThread thread = new LoopThread(loop, "test-robot");
    private final List<Runnable> closers = new ArrayList<>();

    public final RobotLog log = new RobotLog();
    public final LiveRobot live;

    public TestRobot() {
        this(Behavior.DEFAULT);
    }

    public TestRobot(Behavior behavior) {
        live = new LiveRobot(loop, behavior, log);
    }

    public String serveHttp() {
        return serveHttp(Listening.onLoopback());
    }

    public String serveHttp(Listening listening) {
        HttpRobotServer server = new HttpRobotServer(listening, id -> live);
        closers.add(server::close);
        return url("http", listening, server.port());
    }

    public String serveGrpc() {
        return serveGrpc(Listening.onLoopback());
    }

    public String serveGrpc(Listening listening) {
        GrpcRobotServer server = new GrpcRobotServer(listening, id -> live);
        closers.add(server::close);
        return url("grpc", listening, server.port());
    }

    /** Keeps dialing Sortie's listener. Returns the reasons for which streams ended, as they come. */
    public List<String> dial(String id, String token, String url, RobotSpec.Tls tls) {
        List<String> losses = new CopyOnWriteArrayList<>();
        closers.add(
                new GrpcRobotDialer(new RobotSpec(id, "grpc", url, token, tls, Map.of()), live, losses::add)::close);
        return losses;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
        thread.close();
    }

    private static String url(String scheme, Listening listening, int port) {
        return scheme + (listening.tls() == null ? "" : "s") + "://127.0.0.1:" + port;
    }
}
