package dev.sortie.adapter.grpc;

import static java.util.Objects.requireNonNull;

import dev.sortie.adapter.net.LoopConnection;
import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Start;
import dev.sortie.robot.grpc.v1.Wire;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The robots that may dial in to this process. Pairs each one's stream with the connection that waits for it. */
final class WaitingRobots implements DialInRoute {
    private final Map<String, Slot> slots = new ConcurrentHashMap<>();

    Connection await(String robotId, String token, long epoch, Connection.Listener listener) {
        return slots.computeIfAbsent(robotId, unused -> new Slot(token)).await(epoch, listener);
    }

    void forget(String robotId) {
        Slot slot = slots.remove(robotId);
        if (slot != null) {
            slot.close();
        }
    }

    @Override
    public @Nullable ServerCallHandler<Wire.RobotMessage, Wire.Command> handlerFor(
            String robotId, @Nullable String authorization) {
        Slot slot = slots.get(robotId);
        return slot != null && RobotTokens.matches(authorization, slot.token) ? slot : null;
    }

    /** Pairs one robot's stream and connection, whichever comes first. Nothing blocks while its lock is held. */
    private static final class Slot implements ServerCallHandler<Wire.RobotMessage, Wire.Command> {
        final String token;
        private @Nullable Duplex<Wire.RobotMessage, Wire.Command> stream;
        private @Nullable PendingConnection waiting;
        private boolean taken;
        private boolean closed;

        Slot(String token) {
            this.token = token;
        }

        @Override
        public synchronized ServerCall.Listener<Wire.RobotMessage> startCall(
                ServerCall<Wire.RobotMessage, Wire.Command> call, Metadata headers) {
            if (closed) {
                return AcceptedStream.refuse(call, Status.UNAVAILABLE.withDescription("the robot's settings changed"));
            }
            AcceptedStream<Wire.RobotMessage, Wire.Command> arrived = new AcceptedStream<>(call);
            endStream(Status.ABORTED, "the robot opened another stream");
            stream = arrived;
            taken = false;
            pair();
            return arrived.listener();
        }

        synchronized Connection await(long epoch, Connection.Listener listener) {
            PendingConnection connection = new PendingConnection(epoch, listener);
            waiting = connection;
            pair();
            return connection;
        }

        synchronized void close() {
            closed = true;
            endStream(Status.UNAVAILABLE, "the robot was removed or changed");
        }

        private void pair() {
            if (waiting != null && stream != null && !taken && !stream.isOver()) {
                waiting.take(stream);
                waiting = null;
                taken = true;
            }
        }

        private void endStream(Status status, String reason) {
            Duplex<Wire.RobotMessage, Wire.Command> old = stream;
            if (old != null) {
                old.loop.execute(() -> old.close(status, reason));
            }
        }

        private final class PendingConnection implements Connection {
            private final long epoch;
            private final Listener listener;
            private volatile @Nullable Connection paired;

            PendingConnection(long epoch, Listener listener) {
                this.epoch = epoch;
                this.listener = listener;
            }

            void take(Duplex<Wire.RobotMessage, Wire.Command> arrived) {
                LoopConnection connection = new LoopConnection(arrived.loop);
                paired = connection;
                connection.open(() -> new GrpcConnection(arrived, token, epoch, listener), listener);
            }

            // Commands are sent only after the first report, so the connection is paired by then.

            @Override
            public CompletionStage<Answer> start(Start start) {
                return requireNonNull(paired).start(start);
            }

            @Override
            public CompletionStage<Answer> cancel(String actionId) {
                return requireNonNull(paired).cancel(actionId);
            }

            @Override
            public void heartbeat() {
                requireNonNull(paired).heartbeat();
            }

            @Override
            public void close() {
                synchronized (Slot.this) {
                    Connection connection = paired;
                    if (connection != null) {
                        connection.close();
                    } else if (waiting == this) {
                        waiting = null;
                    }
                }
            }
        }
    }
}
