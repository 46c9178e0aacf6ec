package dev.sortie.adapter.net;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Start;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands a tick loop's calls to a connection that lives on one network loop, and so needs no locks. */
public final class LoopConnection implements Connection {
    private final EventLoop loop;
    private @Nullable Connection current;
    private volatile boolean closed;

    public LoopConnection(EventLoop loop) {
        this.loop = loop;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Opens the connection on the loop, in place of any earlier one, unless this is closed by then. */
    public void open(Supplier<Connection> opener, Listener listener) {
        loop.execute(() -> {
            closeCurrent();
            try {
                current = closed ? null : opener.get();
            } catch (RuntimeException e) {
                listener.closed(Failures.describe(e));
            }
        });
    }

    @Override
    public CompletionStage<Answer> start(Start start) {
        return ask(connection -> connection.start(start));
    }

    @Override
    public CompletionStage<Answer> cancel(String actionId) {
        return ask(connection -> connection.cancel(actionId));
    }

    @Override
    public void proceed(String actionId) {
        tell(connection -> connection.proceed(actionId));
    }

    @Override
    public void heartbeat() {
        tell(Connection::heartbeat);
    }

    @Override
    public void close() {
        closed = true;
        loop.execute(this::closeCurrent);
    }

    private void tell(Consumer<Connection> call) {
        loop.execute(() -> {
            if (current != null) {
                call.accept(current);
            }
        });
    }

    private CompletionStage<Answer> ask(Function<Connection, CompletionStage<Answer>> command) {
        return CompletableFuture.supplyAsync(
                        () -> current == null
                                ? CompletableFuture.completedFuture(Answer.retry("the robot is not connected"))
                                : command.apply(current),
                        loop)
                .thenCompose(answer -> answer);
    }

    private void closeCurrent() {
        if (current != null) {
            current.close();
            current = null;
        }
    }
}
