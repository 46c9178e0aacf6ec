package dev.sortie.adapter.vda5050;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.vda5050.mqtt.BrokerLogin;
import dev.sortie.adapter.vda5050.mqtt.SharedBroker;
import dev.sortie.executor.Pools;
import dev.sortie.layout.Layouts;
import dev.sortie.layout.PlantLayout;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotLocation;
import dev.sortie.robot.RobotSpec;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The adapter {@code vda5050}. */
@Component
public final class Vda5050Adapter implements RobotAdapter {
    /** A vehicle that follows a line stops only at the next node, and finishes an action that cannot be broken off. */
    private static final Duration CANCEL_TIME = Duration.ofSeconds(30);

    /** One order, and instant actions beside it. */
    private static final int CONCURRENCY = 8;

    /** A vehicle, whatever name its broker goes by. */
    private record VehicleAddress(InetSocketAddress broker, String topicRoot) {}

    private final Dialer dialer = new Dialer(UnaryOperator.identity());
    private final Map<BrokerLogin, SharedBroker> brokers = new ConcurrentHashMap<>();
    private final Map<VehicleAddress, String> drivenAs = new ConcurrentHashMap<>();
    private final LoadingCache<RobotSpec, VehicleProfile> profiles =
            Caffeine.newBuilder().weakKeys().build(robot -> new VehicleProfile(VehicleSettings.of(robot)));
    private final Function<String, PlantLayout> layouts;
    private final Executor blocking;
    private final MemoryBudget budget;

    Vda5050Adapter(Layouts layouts, Pools pools, MemoryBudget budget) {
        this.layouts = layouts::get;
        this.budget = budget;
        blocking = pools.reader();
    }

    @Override
    public String name() {
        return "vda5050";
    }

    @Override
    public void check(RobotSpec robot) {
        // The token is not checked: it is the broker's password, which may hold what a bearer token may not.
        settings(robot).broker().check(null, robot.tls(), "robot");
    }

    @Override
    public Connection connect(RobotSpec robot, long epoch, Connection.Listener listener) {
        VehicleProfile profile = profiles.get(robot);
        return dialer.dial(
                robot,
                profile.settings.broker(),
                (route, routeListener) -> open(robot, profile, route, routeListener),
                listener);
    }

    @Override
    public RobotLocation location(RobotSpec robot) {
        VehicleSettings settings = settings(robot);
        RobotLocation broker = settings.broker().location();
        return new RobotLocation(broker.host(), broker.port(), "/" + settings.topicRoot());
    }

    @Override
    public Duration silence(RobotSpec robot) {
        // The connection notices first, and gives the better reason.
        return Duration.ofMillis(VehicleSettings.SILENCE_MILLIS).plusSeconds(1);
    }

    @Override
    public Duration cancelTime(RobotSpec robot, Duration usual) {
        Long own = settings(robot).cancelMillis();
        return own != null ? Duration.ofMillis(own) : Collections.max(List.of(usual, CANCEL_TIME));
    }

    @Override
    public int concurrency(RobotSpec robot) {
        return CONCURRENCY;
    }

    @Override
    public boolean remembersStarts(RobotSpec robot) {
        return false;
    }

    @Override
    public void forget(RobotSpec robot) {
        drivenAs.values().removeIf(robot.id()::equals);
    }

    private VehicleSettings settings(RobotSpec robot) {
        return profiles.get(robot).settings;
    }

    private Connection open(RobotSpec robot, VehicleProfile profile, Dialer.Route route, Connection.Listener listener) {
        VehicleSettings settings = profile.settings;
        BrokerLogin login = new BrokerLogin(
                route.address(),
                route.endpoint().host(),
                route.endpoint().secure(),
                robot.tls(),
                settings.username(),
                robot.token());
        SharedBroker broker = brokers.computeIfAbsent(
                login,
                unused -> new SharedBroker(
                        login, route.loop(), route.tls(), VehicleLink.TOPICS, () -> brokers.remove(login)));
        VehicleAddress where = new VehicleAddress(route.address(), settings.topicRoot());
        VehicleLink link = new VehicleLink(
                profile,
                new Planner(settings, layouts, blocking),
                broker,
                route.loop(),
                budget,
                () -> whyTaken(robot, drivenAs.putIfAbsent(where, robot.id())),
                listener);
        String taken = whyTaken(robot, drivenAs.get(where));
        if (taken == null) {
            broker.join(link);
        } else {
            link.lost(taken);
        }
        return link;
    }

    private static @Nullable String whyTaken(RobotSpec robot, @Nullable String other) {
        return other == null || other.equals(robot.id())
                ? null
                : "it is the same vehicle as '" + other + "'; delete one of the two";
    }
}
