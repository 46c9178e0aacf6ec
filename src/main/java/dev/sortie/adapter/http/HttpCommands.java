package dev.sortie.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Failures;
import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends one robot its commands over a few sockets, and reads its replies as answers. Used only on its route's event loop. */
final class HttpCommands {
    private static final int MAX_SOCKETS_OF_A_QUEUE = 16;
    private static final int MAX_WAITING = 1024;
    private static final int MAX_ANSWER_BYTES = 4096;
    private static final Duration BODY_WAIT = Duration.ofSeconds(1);

    /** Shorter than servers' idle timeouts, so that no command is sent on a socket that the server is closing. */
    private static final Duration IDLE = Duration.ofMillis(1500);

    private final Dialer.Route route;
    private final @Nullable String token;

    /** The one that was used last comes first. Heartbeats keep it open. */
    private final Deque<HttpSocket> idle = new ArrayDeque<>(2);

    private final CommandQueue starts = new CommandQueue();

    /** Apart from the starts, so that no cancel waits behind those. */
    private final CommandQueue others = new CommandQueue();

    HttpCommands(Dialer.Route route, @Nullable String token) {
        this.route = route;
        this.token = token;
    }

    CompletableFuture<Answer> send(HttpRequest request) {
        return (request.method().equals(HttpMethod.PUT) ? starts : others).add(request);
    }

    /** Gives up all commands, whose answers then never come. */
    void close() {
        starts.close();
        others.close();
        idle.forEach(HttpSocket::close);
        idle.clear();
    }

    private @Nullable HttpSocket takeIdle() {
        while (!idle.isEmpty() && idle.getLast().idleNanos() > IDLE.toNanos()) {
            idle.removeLast().close();
        }
        idle.removeIf(socket -> !socket.isOpen());
        return idle.pollFirst();
    }

    private final class CommandQueue {
        private final List<Command> underWay = new ArrayList<>(1);
        private final Deque<Command> waiting = new ArrayDeque<>(1);

        CompletableFuture<Answer> add(HttpRequest request) {
            if (waiting.size() == MAX_WAITING) {
                return CompletableFuture.completedFuture(Answer.retry("too many commands wait for the robot"));
            }
            Command command = new Command(this, request);
            waiting.add(command);
            beginNext();
            return command.answer;
        }

        void remove(Command command) {
            if (underWay.remove(command)) {
                beginNext();
            } else {
                waiting.remove(command);
            }
        }

        void close() {
            waiting.forEach(Command::abandon);
            underWay.forEach(Command::abandon);
        }

        private void beginNext() {
            if (underWay.size() < MAX_SOCKETS_OF_A_QUEUE && !waiting.isEmpty()) {
                Command next = waiting.remove();
                underWay.add(next);
                next.begin();
            }
        }
    }

    private final class Command implements HttpSocket.Exchange {
        final CompletableFuture<Answer> answer = new CompletableFuture<>();

        private final CommandQueue queue;
        private final HttpRequest request;
        private final ByteBuf body = Unpooled.buffer(0, MAX_ANSWER_BYTES);
        private Future<?> timer;
        private @Nullable HttpSocket socket;
        private @Nullable HttpResponseStatus status;
        private boolean isSent;

        Command(CommandQueue queue, HttpRequest request) {
            this.queue = queue;
            this.request = request;
            timer = giveUpAfter(Connection.DEADLINE);
        }

        void begin() {
            socket = takeIdle();
            if (socket == null) {
                socket = new HttpSocket(route, this);
            } else {
                socket.send(this);
            }
        }

        @Override
        public HttpRequest request() {
            isSent = true;
            return request;
        }

        @Override
        public void status(HttpResponseStatus received) {
            status = received;
            timer.cancel(false);
            timer = giveUpAfter(BODY_WAIT);
            int code = received.code();
            if (code / 100 == 2) {
                answer.complete(Answer.ACCEPTED);
            } else if (code == 404 && request.method().equals(HttpMethod.DELETE)) {
                answer.complete(Answer.UNKNOWN);
            } else if (code / 100 == 5) {
                // A gateway may have given up, and the robot behind it may yet act.
                answer.complete(Answer.inDoubt(RobotTokens.hide(token, "it answered " + received)));
            } else if (code / 100 != 4) {
                answer.complete(Answer.retry(RobotTokens.hide(token, "it answered " + received)));
            }
        }

        @Override
        public void content(ByteBuf part) {
            body.writeBytes(part, Math.min(part.readableBytes(), body.maxWritableBytes()));
            if (body.maxWritableBytes() == 0) {
                giveUp();
            }
        }

        @Override
        public void ended(@Nullable Throwable failure) {
            timer.cancel(false);
            if (failure == null && socket != null) {
                idle.addFirst(socket);
            }
            if (status != null && !answer.isDone()) {
                // A refusal is given with as much of its body as came in time and within bounds.
                answer.complete(Answer.refused(HttpJson.refusal(
                        RobotTokens.hide(token, body.toString(UTF_8)), RobotTokens.hide(token, status.toString()))));
            } else if (failure != null && (isSent || failure instanceof TimeoutException)) {
                answer.completeExceptionally(failure);
            } else if (failure != null) {
                answer.complete(Answer.retry(Failures.describe(failure)));
            }
            queue.remove(this);
        }

        void abandon() {
            timer.cancel(false);
            if (socket != null) {
                socket.close();
            }
        }

        private Future<?> giveUpAfter(Duration wait) {
            return route.loop().schedule(this::giveUp, wait.toNanos(), TimeUnit.NANOSECONDS);
        }

        private void giveUp() {
            abandon();
            ended(new TimeoutException());
        }
    }
}
