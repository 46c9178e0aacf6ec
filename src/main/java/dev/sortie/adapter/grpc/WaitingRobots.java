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
    private final Map<String, Berth> berths = new ConcurrentHashMap<>();

    Connection await(String robotId, String token, long epoch, Connection.Listener listener) {
        return berths.computeIfAbsent(robotId, unused -> new Berth(token)).await(epoch, listener);
    }

    void forget(String robotId) {
        Berth berth = berths.remove(robotId);
        if (berth != null) {
            berth.close();
        }
    }

    @Override
    public @Nullable ServerCallHandler<Wire.RobotMessage, Wire.Command> handlerFor(
            String robotId, @Nullable String authorization) {
        Berth berth = berths.get(robotId);
        return berth != null && RobotTokens.matches(authorization, berth.token) ? berth : null;
    }

    /** One robot's place. Either the stream or the connection may come first. Its lock is held for a few assignments. */
    private static final class Berth implements ServerCallHandler<Wire.RobotMessage, Wire.Command> {
        final String token;
        private @Nullable Duplex<Wire.RobotMessage, Wire.Command> stream;
        private @Nullable Waiting waiting;
        private boolean taken;
        private boolean closed;

        Berth(String token) {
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
            Waiting connection = new Waiting(epoch, listener);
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

        private final class Waiting implements Connection {
            private final long epoch;
            private final Listener listener;
            private volatile @Nullable Connection paired;

            Waiting(long epoch, Listener listener) {
                this.epoch = epoch;
                this.listener = listener;
            }

            void take(Duplex<Wire.RobotMessage, Wire.Command> arrived) {
                LoopConnection connection = new LoopConnection(arrived.loop);
                paired = connection;
                connection.open(() -> new GrpcConnection(arrived, token, epoch, listener), listener);
            }

            // Commands follow the first report, and so the pairing.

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
                synchronized (Berth.this) {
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
