package dev.sortie.adapter.net;

import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes one attempt to reach a robot, off the calling thread: resolves its name, checks the addresses, and tries them in
 * turn. A connection uses only the address that was checked, whatever the name means later.
 */
public final class Dialer {
    public static final int CONNECT_MILLIS = 3000;

    private static final ThreadPoolExecutor BLOCKING = new ThreadPoolExecutor(
            32,
            32,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(100_000),
            new DefaultThreadFactory("sortie-dial", true));

    static {
        BLOCKING.allowCoreThreadTimeOut(true);
    }

    /** One checked address of a robot, with what is needed to connect to it. */
    public record Route(
            Endpoint endpoint,
            InetSocketAddress address,
            @Nullable SslContext tls,
            EventLoop loop) {}

    /** Opens a connection. It is called, and calls the listener, on the route's loop. */
    public interface Transport {
        Connection open(Route route, Connection.Listener listener);
    }

    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    private final Resolver resolver;
    private final UnaryOperator<SslContextBuilder> tlsOptions;

    public Dialer(UnaryOperator<SslContextBuilder> tlsOptions) {
        this(InetAddress::getAllByName, tlsOptions);
    }

    Dialer(Resolver resolver, UnaryOperator<SslContextBuilder> tlsOptions) {
        this.resolver = resolver;
        this.tlsOptions = tlsOptions;
    }

    public Connection dial(RobotSpec robot, Endpoint endpoint, Transport transport, Connection.Listener listener) {
        EventLoop loop = Network.LOOPS.next();
        LoopConnection connection = new LoopConnection(loop);
        BLOCKING.execute(() -> {
            try {
                if (!connection.isClosed()) {
                    new RouteTrial(robot, routes(robot, endpoint, loop), connection, transport, listener).tryNext();
                }
            } catch (UnknownHostException e) {
                listener.closed("the name " + endpoint.host() + " is not known");
            } catch (IllegalArgumentException e) {
                listener.closed(String.valueOf(e.getMessage()));
            }
        });
        return connection;
    }

    /** The checked addresses of a host, looked up off the calling thread. */
    public CompletableFuture<List<InetSocketAddress>> lookUp(Endpoint endpoint) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return addresses(endpoint);
                    } catch (UnknownHostException e) {
                        throw new CompletionException(e);
                    }
                },
                BLOCKING);
    }

    private Iterator<Route> routes(RobotSpec robot, Endpoint endpoint, EventLoop loop) throws UnknownHostException {
        AddressGuard.checkHost(endpoint.host());
        SslContext tls =
                endpoint.secure() ? Certificates.build(tlsOptions.apply(Certificates.client(robot.tls()))) : null;
        return addresses(endpoint).stream()
                .map(address -> new Route(endpoint, address, tls, loop))
                .iterator();
    }

    private List<InetSocketAddress> addresses(Endpoint endpoint) throws UnknownHostException {
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (InetAddress address : resolver.resolve(endpoint.host())) {
            AddressGuard.check(address);
            // The address keeps the URL's host name, which TLS checks the certificate against.
            InetAddress named = InetAddress.getByAddress(endpoint.host(), address.getAddress());
            addresses.add(new InetSocketAddress(named, endpoint.port()));
        }
        return addresses;
    }

    /** Tries the routes in turn, until one brings a report. */
    private static final class RouteTrial implements Connection.Listener {
        private final RobotSpec robot;
        private final Iterator<Route> routes;
        private final LoopConnection connection;
        private final Transport transport;
        private final Connection.Listener listener;
        private final Set<String> reasons = new LinkedHashSet<>();
        private boolean reported;

        RouteTrial(
                RobotSpec robot,
                Iterator<Route> routes,
                LoopConnection connection,
                Transport transport,
                Connection.Listener listener) {
            this.robot = robot;
            this.routes = routes;
            this.connection = connection;
            this.transport = transport;
            this.listener = listener;
        }

        void tryNext() {
            Route route = routes.next();
            connection.open(() -> transport.open(route, this), this);
        }

        @Override
        public void report(Report report, int bytes) {
            reported = true;
            reasons.clear();
            listener.report(report, bytes);
        }

        @Override
        public void receiving(int bytes) {
            listener.receiving(bytes);
        }

        @Override
        public void derived(Map<String, Object> telemetry) {
            listener.derived(telemetry);
        }

        @Override
        public void delayed(String reason) {
            listener.delayed(RobotTokens.hide(robot.token(), reason));
        }

        @Override
        public void closed(String reason) {
            reasons.add(RobotTokens.hide(robot.token(), reason));
            if (reported || !routes.hasNext()) {
                listener.closed(String.join("; ", reasons));
            } else {
                tryNext();
            }
        }
    }
}
