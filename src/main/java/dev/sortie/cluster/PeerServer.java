package dev.sortie.cluster;

import dev.sortie.adapter.grpc.DialInRoute;
import dev.sortie.adapter.grpc.GrpcListener;
import dev.sortie.adapter.net.Network;
import dev.sortie.fleet.Fleet;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Takes the requests and robots' streams that other replicas pass on. It has a port of its own, so that a large body
 * never stands in the way of the cluster's heartbeats.
 */
final class PeerServer implements AutoCloseable {
    static final int MAX_MESSAGE_BYTES = 256 << 20;
    static final int WINDOW_BYTES = 1 << 20;
    static final long KEEP_ALIVE_SECONDS = 10;

    private static final String SERVICE = "sortie.cluster.v1.Replica";
    private static final long LAST_REPLIES_SECONDS = 1;

    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] bytes) {
            return new ByteArrayInputStream(bytes);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                return stream.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    static final MethodDescriptor<byte[], byte[]> ASK = MethodDescriptor.newBuilder(BYTES, BYTES)
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName(MethodDescriptor.generateFullMethodName(SERVICE, "Ask"))
            .build();

    private final Fleet owner;
    private final Executor coder;
    private final MemoryBudget budget;
    private final Server server;

    PeerServer(
            InetSocketAddress address,
            SslContext tls,
            Fleet owner,
            DialInRoute robots,
            Executor coder,
            MemoryBudget budget) {
        this.budget = budget;
        this.owner = owner;
        this.coder = coder;
        server = NettyServerBuilder.forAddress(address)
                .sslContext(tls)
                .bossEventLoopGroup(Network.LOOPS)
                .workerEventLoopGroup(Network.LOOPS)
                .channelType(NioServerSocketChannel.class)
                .directExecutor()
                .handshakeTimeout(10, TimeUnit.SECONDS)
                .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .flowControlWindow(WINDOW_BYTES)
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .addService(ServerServiceDefinition.builder(SERVICE)
                        .addMethod(ASK, ServerCalls.asyncUnaryCall(this::serve))
                        .build())
                .addService(GrpcListener.service(robots))
                .build();
        try {
            server.start();
        } catch (IOException e) {
            throw ClusterNode.cannotListen(address, "forward-port", e);
        }
    }

    int port() {
        return server.getPort();
    }

    @Override
    public void close() {
        try {
            server.shutdown().awaitTermination(LAST_REPLIES_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        server.shutdownNow();
    }

    private void serve(byte[] request, StreamObserver<byte[]> caller) {
        Reservation memory = budget.reserve(MemoryBudget.Use.MESSAGES);
        ServerCallStreamObserver<byte[]> call = (ServerCallStreamObserver<byte[]>) caller;
        // With a handler, replying to a caller that has gone is not an error.
        call.setOnCancelHandler(memory::close);
        call.setOnCloseHandler(memory::close);
        var unused = CompletableFuture.runAsync(() -> Messages.arrived(request, memory), Runnable::run)
                .thenApplyAsync(counted -> Messages.request(request, memory), coder)
                .thenCompose(
                        read -> owner.call(read).thenApplyAsync(value -> Messages.success(read, value, memory), coder))
                .exceptionally(Messages::failure)
                .thenAccept(reply -> {
                    caller.onNext(reply);
                    caller.onCompleted();
                });
    }
}
