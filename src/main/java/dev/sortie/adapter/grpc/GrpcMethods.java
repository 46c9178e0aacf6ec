package dev.sortie.adapter.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import dev.sortie.adapter.net.Certificates;
import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Failures;
import dev.sortie.adapter.net.Network;
import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.script.Values;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** The protocol's two methods, their metadata, and the channels and servers that carry them. */
public final class GrpcMethods {
    public static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    static final Metadata.Key<String> ROBOT_ID = Metadata.Key.of("sortie-robot-id", Metadata.ASCII_STRING_MARSHALLER);

    public static final MethodDescriptor<Wire.Command, Wire.RobotMessage> TO_ROBOT =
            method("Robot", Wire.Command.getDefaultInstance(), Wire.RobotMessage.getDefaultInstance());
    public static final MethodDescriptor<Wire.RobotMessage, Wire.Command> TO_FLEET =
            method("Fleet", Wire.RobotMessage.getDefaultInstance(), Wire.Command.getDefaultInstance());

    public static final int MAX_COMMAND_BYTES = 8 << 20;

    /** The flow-control window is fixed, because gRPC's automatic tuning sends a ping for almost every report. */
    private static final int WINDOW_BYTES = 1 << 20;

    /** Each level of nesting in a value takes up to three levels of protobuf messages. */
    private static final int MAX_NESTING = 3 * Values.MAX_DEPTH + 10;

    private static final int MAX_STREAMS_PER_SOCKET = 10_000;

    private GrpcMethods() {}

    public static Metadata metadata(String robotId, @Nullable String token) {
        Metadata metadata = new Metadata();
        metadata.put(ROBOT_ID, UriUtils.encode(robotId, UTF_8));
        if (token != null) {
            metadata.put(AUTHORIZATION, RobotTokens.header(token));
        }
        return metadata;
    }

    /** Empty if the call names no robot. */
    public static String robotId(Metadata metadata) {
        try {
            return UriUtils.decode(requireNonNullElse(metadata.get(ROBOT_ID), ""), UTF_8);
        } catch (IllegalArgumentException e) {
            return "";
        }
    }

    static ManagedChannel channel(Dialer.Route route, int maxInboundBytes) {
        NettyChannelBuilder channel = NettyChannelBuilder.forAddress(route.address())
                // gRPC's own check of an authority refuses the underscores that container names have.
                .overrideAuthority(route.endpoint().authority().replace('_', '-'))
                .eventLoopGroup(route.loop())
                .channelType(NioSocketChannel.class)
                .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, Dialer.CONNECT_MILLIS)
                .directExecutor()
                .offloadExecutor(route.loop())
                .disableRetry()
                .flowControlWindow(WINDOW_BYTES)
                .maxInboundMessageSize(maxInboundBytes);
        return (route.tls() == null ? channel.usePlaintext() : channel.sslContext(route.tls())).build();
    }

    public static <I, O> ServerServiceDefinition service(
            MethodDescriptor<I, O> method, ServerCallHandler<I, O> handler) {
        return ServerServiceDefinition.builder(requireNonNull(method.getServiceName()))
                .addMethod(method, handler)
                .build();
    }

    /** Starts a server whose handler is called on the network loops. */
    public static Server serve(
            InetSocketAddress address,
            RobotSpec.@Nullable Tls tls,
            int maxInboundBytes,
            ServerServiceDefinition service) {
        NettyServerBuilder server = NettyServerBuilder.forAddress(address)
                .bossEventLoopGroup(Network.LOOPS)
                .workerEventLoopGroup(Network.LOOPS)
                .channelType(NioServerSocketChannel.class)
                .directExecutor()
                .flowControlWindow(WINDOW_BYTES)
                .maxInboundMessageSize(maxInboundBytes)
                .maxConcurrentCallsPerConnection(MAX_STREAMS_PER_SOCKET)
                .handshakeTimeout(10, TimeUnit.SECONDS)
                .maxConnectionIdle(10, TimeUnit.SECONDS)
                .keepAliveTime(30, TimeUnit.SECONDS)
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .addService(service);
        if (tls != null) {
            server.sslContext(Certificates.build(GrpcSslContexts.configure(Certificates.server(tls))));
        }
        try {
            return server.build().start();
        } catch (IOException e) {
            throw new IllegalStateException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + Failures.describe(e),
                    e);
        }
    }

    private static <I extends Message, O extends Message> MethodDescriptor<I, O> method(
            String service, I request, O response) {
        Descriptors.MethodDescriptor declared =
                Wire.getDescriptor().findServiceByName(service).getMethods().get(0);
        return MethodDescriptor.newBuilder(
                        ProtoUtils.marshallerWithRecursionLimit(request, MAX_NESTING),
                        ProtoUtils.marshallerWithRecursionLimit(response, MAX_NESTING))
                .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
                .setFullMethodName(MethodDescriptor.generateFullMethodName(
                        declared.getService().getFullName(), declared.getName()))
                .build();
    }
}
