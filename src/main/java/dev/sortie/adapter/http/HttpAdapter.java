package dev.sortie.adapter.http;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Endpoint;
import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotLocation;
import dev.sortie.robot.RobotSpec;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** The adapter {@code http}. */
@Component
public final class HttpAdapter implements RobotAdapter {
    public static final String EPOCH_HEADER = "Sortie-Epoch";

    private final Dialer dialer = new Dialer(UnaryOperator.identity());

    @Override
    public String name() {
        return "http";
    }

    @Override
    public void check(RobotSpec robot) {
        endpoint(robot).check(robot);
    }

    @Override
    public Connection connect(RobotSpec robot, long epoch, Connection.Listener listener) {
        return dialer.dial(
                robot,
                endpoint(robot),
                (route, routeListener) -> new HttpConnection(route, robot.token(), epoch, routeListener),
                listener);
    }

    @Override
    public RobotLocation location(RobotSpec robot) {
        return endpoint(robot).location();
    }

    private static Endpoint endpoint(RobotSpec robot) {
        return Endpoint.parse(requireNonNullElse(robot.url(), ""), "http");
    }
}
