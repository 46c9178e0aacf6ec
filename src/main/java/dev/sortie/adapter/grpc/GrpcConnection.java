package dev.sortie.adapter.grpc;

import dev.sortie.adapter.net.Failures;
import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.script.ScriptException;
import io.grpc.Status;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sortie's end of a stream. Used only on the stream's event loop. */
final class GrpcConnection implements Connection, Duplex.Receiver<Wire.RobotMessage> {
    private final Duplex<Wire.RobotMessage, Wire.Command> stream;
    private final @Nullable String token;
    private final long epoch;
    private final Listener listener;
    private final Map<Long, CompletableFuture<Answer>> unanswered = new HashMap<>();
    private Wire.@Nullable Command unansweredStart;
    private long sequence;
    private boolean reported;
    private boolean closed;

    GrpcConnection(
            Duplex<Wire.RobotMessage, Wire.Command> stream, @Nullable String token, long epoch, Listener listener) {
        this.stream = stream;
        this.token = token;
        this.epoch = epoch;
        this.listener = listener;
        stream.open(this);
        heartbeat();
        atDeadline(() -> {
            if (!reported) {
                stream.close(
                        Status.DEADLINE_EXCEEDED, "the robot sent no report within " + DEADLINE.toSeconds() + " s");
            }
        });
    }

    @Override
    public CompletionStage<Answer> start(Start start) {
        try {
            return ask(Wire.Command.newBuilder()
                    .setStart(WireMessages.encode(start))
                    .setEpoch(start.epoch()));
        } catch (IllegalArgumentException e) {
            return CompletableFuture.completedFuture(Answer.refused(String.valueOf(e.getMessage())));
        }
    }

    @Override
    public CompletionStage<Answer> cancel(String actionId) {
        return ask(Wire.Command.newBuilder()
                .setCancel(Wire.Cancel.newBuilder().setId(actionId))
                .setEpoch(epoch));
    }

    @Override
    public void heartbeat() {
        stream.send(Wire.Command.newBuilder()
                .setHeartbeat(Wire.Heartbeat.getDefaultInstance())
                .setEpoch(epoch)
                .build());
    }

    @Override
    public void close() {
        closed = true;
        stream.close(Status.UNAVAILABLE, "Sortie closed the link");
    }

    @Override
    public void received(Wire.RobotMessage message) {
        if (message.hasReport()) {
            report(message);
        } else if (!reported) {
            stream.close(Status.INVALID_ARGUMENT, "the robot's first message must be its complete report");
        } else if (!answer(message.getAnswer())) {
            // An unexpected answer is passed on as an empty report, so that it counts against the robot's limits.
            listener.report(Report.EMPTY, message.getSerializedSize());
        }
    }

    @Override
    public void ended(String reason) {
        if (!closed) {
            listener.closed(RobotTokens.hide(token, reason)
                    + (unansweredStart == null ? "" : DefaultServerLimits.explain(unansweredStart)));
        }
    }

    private void report(Wire.RobotMessage message) {
        Report report;
        try {
            report = WireMessages.decode(message.getReport());
        } catch (ScriptException | IllegalArgumentException e) {
            stream.close(Status.INVALID_ARGUMENT, Failures.unreadableReport(String.valueOf(e.getMessage())));
            return;
        }
        reported = true;
        listener.report(report, message.getSerializedSize());
    }

    private boolean answer(Wire.Answer answer) {
        Answer.Kind kind = WireMessages.decode(answer.getResult());
        if (kind == null) {
            return false;
        }
        CompletableFuture<Answer> waiting = unanswered.remove(answer.getSequence());
        return waiting != null && waiting.complete(new Answer(kind, RobotTokens.hide(token, answer.getMessage())));
    }

    private CompletionStage<Answer> ask(Wire.Command.Builder command) {
        long number = ++sequence;
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        unanswered.put(number, answer);
        Wire.Command sent = command.setSequence(number).build();
        if (sent.hasStart() && unansweredStart == null) {
            // Commands are read in order, so the oldest is the one at which a server gave up.
            unansweredStart = sent;
            var unused = answer.whenComplete((given, failure) -> unansweredStart = null);
        }
        stream.send(sent);
        atDeadline(() -> {
            if (unanswered.remove(number) != null) {
                answer.completeExceptionally(new TimeoutException("the robot did not answer"));
            }
        });
        return answer;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task neither fails nor is cancelled.
    private void atDeadline(Runnable task) {
        stream.loop.schedule(task, DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
    }
}
