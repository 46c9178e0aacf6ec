package dev.sortie.simrobot.server;

import dev.sortie.adapter.grpc.DialedStream;
import dev.sortie.adapter.grpc.Duplex;
import dev.sortie.adapter.grpc.GrpcAdapter;
import dev.sortie.adapter.grpc.GrpcMethods;
import dev.sortie.adapter.net.Certificates;
import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Endpoint;
import dev.sortie.adapter.net.Network;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.simrobot.LiveRobot;
import io.grpc.Status;
import io.grpc.netty.GrpcSslContexts;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslContext;
import java.net.InetSocketAddress;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/** Keeps a simulated robot dialed in to Sortie. */
public final class GrpcRobotDialer implements AutoCloseable {
    private static final long MIN_PAUSE_MILLIS = 200;
    private static final long MAX_PAUSE_MILLIS = 600;

    private final RobotSpec self;
    private final Endpoint sortie;
    private final @Nullable SslContext tls;
    private final LiveRobot robot;
    private final Consumer<String> whenLost;
    private final EventLoop loop = Network.LOOPS.next();
    private @Nullable Duplex<Wire.Command, Wire.RobotMessage> stream;
    private boolean closed;

    /** {@code self} has the robot's id and token, and the url and TLS settings by which it reaches Sortie. */
    public GrpcRobotDialer(RobotSpec self, LiveRobot robot, Consumer<String> whenLost) {
        this.self = self;
        this.robot = robot;
        this.whenLost = whenLost;
        sortie = GrpcAdapter.endpoint(self);
        sortie.check(self);
        tls = sortie.secure() ? Certificates.build(GrpcSslContexts.configure(Certificates.client(self.tls()))) : null;
        dialAfter(0);
    }

    @Override
    public void close() {
        loop.execute(() -> {
            closed = true;
            if (stream != null) {
                stream.close(Status.CANCELLED, "the robot shut down");
            }
        });
    }

    private void dialAfter(long millis) {
        Runnable resolveAndDial = () -> {
            InetSocketAddress address = new InetSocketAddress(sortie.host(), sortie.port());
            loop.execute(() -> dial(address));
        };
        Schedulers.boundedElastic().schedule(resolveAndDial, millis, TimeUnit.MILLISECONDS);
    }

    private void dial(InetSocketAddress address) {
        if (address.isUnresolved()) {
            lost("the name " + sortie.host() + " is not known");
        } else if (!closed) {
            stream = DialedStream.dial(
                    new Dialer.Route(sortie, address, tls, loop),
                    GrpcMethods.TO_FLEET,
                    GrpcMethods.metadata(self.id(), self.token()),
                    GrpcMethods.MAX_COMMAND_BYTES);
            new GrpcRobotStream(stream, robot, this::lost);
        }
    }

    private void lost(String reason) {
        if (!closed) {
            whenLost.accept(reason);
            dialAfter(ThreadLocalRandom.current().nextLong(MIN_PAUSE_MILLIS, MAX_PAUSE_MILLIS));
        }
    }
}
