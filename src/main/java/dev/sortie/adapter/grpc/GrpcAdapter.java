package dev.sortie.adapter.grpc;

import static java.util.Objects.requireNonNull;

import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Endpoint;
import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotLocation;
import dev.sortie.robot.RobotSpec;
import io.grpc.netty.GrpcSslContexts;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The adapter {@code grpc}. It dials a robot that has a url, and waits for one that has none. */
@Component
public final class GrpcAdapter implements RobotAdapter {
    private static final String NO_LISTENER =
            "A grpc robot without a url dials in, which needs sortie.grpc.port to be set.";

    private final WaitingRobots waiting = new WaitingRobots();
    private final Dialer dialer = new Dialer(GrpcSslContexts::configure);
    private final boolean listening;

    public GrpcAdapter(GrpcSettings settings) {
        listening = settings.port() != null;
    }

    /** The route to the robots that may dial in to this process. */
    public DialInRoute route() {
        return waiting;
    }

    @Override
    public String name() {
        return "grpc";
    }

    @Override
    public boolean waitsFor(RobotSpec robot) {
        return StringUtils.isEmpty(robot.url());
    }

    @Override
    public void check(RobotSpec robot) {
        if (!waitsFor(robot)) {
            endpoint(robot).check(robot);
        } else if (robot.token() == null) {
            throw new IllegalArgumentException("A grpc robot needs a url, or a token to dial in with.");
        } else if (robot.tls() != null) {
            throw new IllegalArgumentException("A robot that dials in has no tls settings; see sortie.grpc.tls.");
        } else if (!listening) {
            throw new IllegalArgumentException(NO_LISTENER);
        } else {
            RobotTokens.check(robot.token());
        }
    }

    @Override
    public Connection connect(RobotSpec robot, long epoch, Connection.Listener listener) {
        if (waitsFor(robot)) {
            if (!listening) {
                listener.closed(NO_LISTENER);
            }
            return waiting.await(robot.id(), requireNonNull(robot.token()), epoch, listener);
        }
        return dialer.dial(
                robot,
                endpoint(robot),
                (route, routeListener) -> new GrpcConnection(
                        DialedStream.dial(
                                route,
                                GrpcMethods.TO_ROBOT,
                                GrpcMethods.metadata(robot.id(), robot.token()),
                                Connection.MAX_REPORT_BYTES),
                        robot.token(),
                        epoch,
                        routeListener),
                listener);
    }

    @Override
    public @Nullable RobotLocation location(RobotSpec robot) {
        return waitsFor(robot) ? null : endpoint(robot).location();
    }

    @Override
    public void forget(RobotSpec robot) {
        waiting.forget(robot.id());
    }

    public static Endpoint endpoint(RobotSpec robot) {
        String url = requireNonNull(robot.url()).strip();
        Endpoint endpoint = Endpoint.parse(url.contains("://") ? url : "grpc://" + url, "grpc", "http");
        if (!endpoint.path().isEmpty()) {
            throw new IllegalArgumentException("A gRPC url has no path: it looks like grpc://host:port.");
        }
        return endpoint;
    }
}
