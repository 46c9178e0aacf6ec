package dev.sortie.adapter.grpc;

import com.google.protobuf.MessageLite;
import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Failures;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.netty.channel.EventLoop;

/** A stream that this side opened, on a channel of its own. */
public final class DialedStream<I, O extends MessageLite> extends Duplex<I, O> {
    private final ManagedChannel channel;
    private final ClientCall<O, I> call;

    private DialedStream(EventLoop loop, ManagedChannel channel, ClientCall<O, I> call) {
        super(loop, call::request, call::isReady, call::sendMessage);
        this.channel = channel;
        this.call = call;
    }

    public static <I, O extends MessageLite> Duplex<I, O> dial(
            Dialer.Route route, MethodDescriptor<O, I> method, Metadata metadata, int maxInboundBytes) {
        EventLoop loop = route.loop();
        ManagedChannel channel = GrpcMethods.channel(route, maxInboundBytes);
        ClientCall<O, I> call = channel.newCall(method, CallOptions.DEFAULT.withExecutor(task -> runOn(loop, task)));
        DialedStream<I, O> stream = new DialedStream<>(loop, channel, call);
        call.start(stream.new Events(), metadata);
        return stream;
    }

    @Override
    void terminate(Status status) {
        call.cancel(status.getDescription(), null);
        channel.shutdownNow();
    }

    private static void runOn(EventLoop loop, Runnable task) {
        if (loop.inEventLoop()) {
            task.run();
        } else {
            loop.execute(task);
        }
    }

    private final class Events extends ClientCall.Listener<I> {
        @Override
        public void onMessage(I message) {
            received(message);
        }

        @Override
        public void onReady() {
            flush();
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            Throwable cause = status.getCause();
            if (cause != null) {
                ended(Failures.describe(cause));
            } else {
                String description = status.getDescription();
                ended("the stream ended with " + status.getCode() + (description == null ? "" : ": " + description));
            }
            channel.shutdownNow();
        }
    }
}
