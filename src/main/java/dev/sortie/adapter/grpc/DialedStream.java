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

/** A stream that this side opened, on a channel of its own. */
final class DialedStream<I, O extends MessageLite> extends Duplex<I, O> {
    private final ManagedChannel channel;
    private final ClientCall<O, I> call;

    DialedStream(Dialer.Route route, MethodDescriptor<O, I> method, Metadata metadata, int maxInboundBytes) {
        super(route.loop());
        channel = GrpcMethods.channel(route, maxInboundBytes);
        call = channel.newCall(method, CallOptions.DEFAULT.withExecutor(this::onLoop));
        call.start(new Events(), metadata);
    }

    @Override
    void requestOne() {
        call.request(1);
    }

    @Override
    boolean isReady() {
        return call.isReady();
    }

    @Override
    void write(O message) {
        call.sendMessage(message);
    }

    @Override
    void terminate(Status status) {
        call.cancel(status.getDescription(), null);
        channel.shutdownNow();
    }

    private void onLoop(Runnable task) {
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
