package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** What an adapter's connection told its listener. Each call waits for it. */
public final class Heard implements Connection.Listener {
    private static final long PATIENCE_SECONDS = 15;

    private final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
    private final CompletableFuture<String> reason = new CompletableFuture<>();

    @Override
    public void report(Report report, int bytes) {
        reports.add(report);
    }

    @Override
    public void closed(String why) {
        reason.complete(why);
    }

    public Report nextReport() throws InterruptedException {
        Report report = reports.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        assertThat(report)
                .as("a report; the connection: %s", reason.getNow("open"))
                .isNotNull();
        return report;
    }

    public String reason() {
        return outcome(reason);
    }

    public static <T> T outcome(CompletionStage<T> stage) {
        return stage.toCompletableFuture()
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
