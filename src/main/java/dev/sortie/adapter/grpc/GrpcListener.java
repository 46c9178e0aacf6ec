package dev.sortie.adapter.grpc;

import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.grpc.v1.Wire;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the streams of robots that dial in. */
public final class GrpcListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GrpcListener.class);

    /** The same for an unknown robot as for a wrong token, so that it tells nobody which robots exist. */
    private static final Status REFUSAL = Status.UNAUTHENTICATED.withDescription(
            "sortie-robot-id and authorization do not match a robot that dials in");

    private final Server server;

    public GrpcListener(InetSocketAddress address, RobotSpec.@Nullable Tls tls, DialInRoute route) {
        server = GrpcMethods.serve(address, tls, Connection.MAX_REPORT_BYTES, service(route));
        LOG.info("Robots can dial in on {}, port {}", address.getHostString(), port());
        if (tls == null && !address.getAddress().isLoopbackAddress()) {
            LOG.warn(
                    "Robots' tokens cross the network unencrypted. Set sortie.grpc.tls, or end TLS in front of Sortie.");
        }
    }

    /** The gRPC service that robots call. Its server must run handlers on the network loops. */
    public static ServerServiceDefinition service(DialInRoute route) {
        return GrpcMethods.service(GrpcMethods.TO_FLEET, (call, headers) -> {
            ServerCallHandler<Wire.RobotMessage, Wire.Command> handler =
                    route.handlerFor(GrpcMethods.robotId(headers), headers.get(GrpcMethods.AUTHORIZATION));
            return handler == null ? AcceptedStream.refuse(call, REFUSAL) : handler.startCall(call, headers);
        });
    }

    public int port() {
        return server.getPort();
    }

    /** Takes no new streams, so that robots dial elsewhere. The open ones go on. */
    public void drain() {
        server.shutdown();
    }

    @Override
    public void close() {
        server.shutdownNow();
    }
}
