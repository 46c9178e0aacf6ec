package dev.sortie.adapter.grpc;

import com.google.protobuf.MessageLite;
import dev.sortie.robot.Connection;
import io.grpc.Status;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of a bidirectional gRPC stream, whichever side opened it. It is used only on its socket's event loop. It reads
 * nothing until it has a receiver, and closes if the other side stops reading.
 */
public abstract class Duplex<I, O extends MessageLite> {
    private static final long MAX_UNSENT_BYTES = 2L * GrpcMethods.MAX_COMMAND_BYTES;

    /** Messages are dealt with as they come, so none pile up, and each request costs the socket's loop a task. */
    private static final int REQUESTED_AT_ONCE = 1024;

    public interface Receiver<I> {
        void received(I message);

        /** Called once, whichever side ended the stream. */
        void ended(String reason);
    }

    public final EventLoop loop;

    private final IntConsumer request;
    private final BooleanSupplier isReady;
    private final Consumer<O> sendMessage;
    private final Queue<O> unsent = new ArrayDeque<>();
    private long receivedCount;
    private long unsentBytes;
    private long lastProgressAt;
    private @Nullable Receiver<I> receiver;
    private volatile @Nullable String end;

    /** gRPC's client and server calls have these three methods alike, but no common supertype. */
    Duplex(EventLoop loop, IntConsumer request, BooleanSupplier isReady, Consumer<O> sendMessage) {
        this.loop = loop;
        this.request = request;
        this.isReady = isReady;
        this.sendMessage = sendMessage;
    }

    abstract void terminate(Status status);

    public final void open(Receiver<I> itsReceiver) {
        receiver = itsReceiver;
        String reason = end;
        if (reason == null) {
            request.accept(REQUESTED_AT_ONCE);
        } else {
            itsReceiver.ended(reason);
        }
    }

    public final void send(O message) {
        if (isOver()) {
            return;
        }
        long now = System.nanoTime();
        lastProgressAt = unsent.isEmpty() ? now : lastProgressAt;
        unsent.add(message);
        unsentBytes += message.getSerializedSize();
        flush();
        if (unsentBytes > MAX_UNSENT_BYTES || now - lastProgressAt > Connection.DEADLINE.toNanos()) {
            close(Status.RESOURCE_EXHAUSTED, "the other end does not read what it is sent");
        }
    }

    /** Safe to call from any thread. */
    public final boolean isOver() {
        return end != null;
    }

    public final void close(Status status, String reason) {
        if (!isOver()) {
            ended(reason);
            terminate(status.withDescription(reason));
        }
    }

    final void flush() {
        while (!unsent.isEmpty() && isReady.getAsBoolean()) {
            O message = unsent.remove();
            unsentBytes -= message.getSerializedSize();
            lastProgressAt = System.nanoTime();
            sendMessage.accept(message);
        }
    }

    final void received(I message) {
        if (receiver != null && !isOver()) {
            receiver.received(message);
        }
        if (!isOver() && ++receivedCount % REQUESTED_AT_ONCE == 0) {
            request.accept(REQUESTED_AT_ONCE);
        }
    }

    final void ended(String reason) {
        if (!isOver()) {
            end = reason;
            unsent.clear();
            if (receiver != null) {
                receiver.ended(reason);
            }
        }
    }
}
