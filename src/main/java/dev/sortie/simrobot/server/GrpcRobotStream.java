package dev.sortie.simrobot.server;

import dev.sortie.adapter.grpc.Duplex;
import dev.sortie.adapter.grpc.WireMessages;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.simrobot.LiveRobot;
import io.grpc.Status;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A simulated robot's end of a stream. Used only on the stream's event loop. */
final class GrpcRobotStream implements Duplex.Receiver<Wire.Command> {
    private final Duplex<Wire.Command, Wire.RobotMessage> stream;
    private final LiveRobot robot;
    private final Consumer<String> whenEnded;
    private @Nullable Connection reports;
    private long lastCommandAt = System.nanoTime();

    GrpcRobotStream(Duplex<Wire.Command, Wire.RobotMessage> stream, LiveRobot robot, Consumer<String> whenEnded) {
        this.stream = stream;
        this.robot = robot;
        this.whenEnded = whenEnded;
        stream.open(this);
        watchForSilence();
    }

    @Override
    public void received(Wire.Command command) {
        lastCommandAt = System.nanoTime();
        long epoch = command.getEpoch();
        if (reports == null) {
            reports = robot.connect(epoch, new Reports());
        }
        switch (command.getBodyCase()) {
            case START -> answer(command, robot.start(WireMessages.decode(command.getStart(), epoch)));
            case CANCEL -> answer(command, robot.cancel(command.getCancel().getId(), epoch));
            case HEARTBEAT, BODY_NOT_SET -> robot.heartbeat(epoch);
        }
    }

    @Override
    public void ended(String reason) {
        if (reports != null) {
            reports.close();
        }
        whenEnded.accept(reason);
    }

    /** A dead link may give no sign, and a robot that dials in must notice by itself. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task neither fails nor is cancelled.
    private void watchForSilence() {
        long left = lastCommandAt + Connection.DEADLINE.toNanos() - System.nanoTime();
        if (left <= 0) {
            stream.close(Status.UNAVAILABLE, "heartbeats ceased");
        } else if (!stream.isOver()) {
            stream.loop.schedule(this::watchForSilence, left, TimeUnit.NANOSECONDS);
        }
    }

    private void answer(Wire.Command command, CompletionStage<Answer> answer) {
        answer.thenAccept(given ->
                send(Wire.RobotMessage.newBuilder().setAnswer(WireMessages.encode(given, command.getSequence()))));
    }

    private void send(Wire.RobotMessage.Builder message) {
        stream.loop.execute(() -> stream.send(message.build()));
    }

    private final class Reports implements Connection.Listener {
        @Override
        public void report(Report report, int bytes) {
            send(Wire.RobotMessage.newBuilder().setReport(WireMessages.encode(report)));
        }

        @Override
        public void closed(String reason) {
            stream.loop.execute(() -> stream.close(Status.UNAVAILABLE, reason));
        }
    }
}
