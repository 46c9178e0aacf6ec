package dev.sortie.cluster;

import dev.sortie.adapter.net.Failures;
import dev.sortie.adapter.net.Network;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContext;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connection to another replica's {@link PeerServer}. */
final class Peer {
    private static final Logger LOG = LoggerFactory.getLogger(Peer.class);

    /** Longer than a poll for events waits. */
    private static final long DEADLINE_SECONDS = 30;

    private final String address;
    private final ManagedChannel channel;
    private final AtomicBoolean failing = new AtomicBoolean();

    /** No reply came. The request may or may not have been carried out. */
    static final class NoReply extends RuntimeException {
        NoReply() {
            super(null, null, false, false);
        }
    }

    /** {@code address} is {@code ip:port}. */
    Peer(String address, SslContext tls) {
        this.address = address;
        InetSocketAddress parts = ClusterSettings.parse(address);
        channel = NettyChannelBuilder.forAddress(new InetSocketAddress(parts.getHostString(), parts.getPort()))
                .overrideAuthority(Credentials.NAME)
                .sslContext(tls)
                .eventLoopGroup(Network.LOOPS)
                .channelType(NioSocketChannel.class)
                .directExecutor()
                .disableRetry()
                .keepAliveTime(PeerServer.KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                .flowControlWindow(PeerServer.WINDOW_BYTES)
                .maxInboundMessageSize(PeerServer.MAX_MESSAGE_BYTES)
                .build();
        // Connects ahead of the first request.
        channel.getState(true);
    }

    String address() {
        return address;
    }

    ManagedChannel channel() {
        return channel;
    }

    /** Completes on a network loop, or fails with {@link NoReply}. */
    CompletableFuture<byte[]> send(byte[] request) {
        CompletableFuture<byte[]> result = new CompletableFuture<>();
        CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS);
        ClientCalls.asyncUnaryCall(channel.newCall(PeerServer.ASK, options), request, new StreamObserver<>() {
            @Override
            public void onNext(byte[] reply) {
                failing.set(false);
                result.complete(reply);
            }

            @Override
            public void onError(Throwable failure) {
                if (!channel.isShutdown() && !failing.getAndSet(true)) {
                    LOG.warn("The replica at {} does not take requests: {}", address, Failures.describe(failure));
                }
                result.completeExceptionally(new NoReply());
            }

            @Override
            public void onCompleted() {
                result.completeExceptionally(new NoReply());
            }
        });
        return result;
    }
}
