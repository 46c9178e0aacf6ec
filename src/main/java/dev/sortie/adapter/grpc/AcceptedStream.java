package dev.sortie.adapter.grpc;

import com.google.protobuf.MessageLite;
import dev.sortie.adapter.net.Network;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;

/** A stream that the other side opened. Made on the loop that its call arrived on. */
public final class AcceptedStream<I, O extends MessageLite> extends Duplex<I, O> {
    private final ServerCall<I, O> call;

    public AcceptedStream(ServerCall<I, O> call) {
        super(Network.currentLoop(), call::request, call::isReady, call::sendMessage);
        this.call = call;
        call.sendHeaders(new Metadata());
    }

    public static <I, O> ServerCall.Listener<I> refuse(ServerCall<I, O> call, Status status) {
        call.close(status, new Metadata());
        return new ServerCall.Listener<>() {};
    }

    public ServerCall.Listener<I> listener() {
        return new ServerCall.Listener<>() {
            @Override
            public void onMessage(I message) {
                received(message);
            }

            @Override
            public void onReady() {
                flush();
            }

            @Override
            public void onHalfClose() {
                close(Status.OK, "the other end closed the stream");
            }

            @Override
            public void onCancel() {
                ended("the stream was cut off, or brought a message that is malformed or too long");
            }

            @Override
            public void onComplete() {
                onCancel();
            }
        };
    }

    @Override
    void terminate(Status status) {
        call.close(status, new Metadata());
    }
}
