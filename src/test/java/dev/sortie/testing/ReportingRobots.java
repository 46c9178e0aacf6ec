package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Robots over HTTP that send the reports that they are given, and then only show that they are there. */
public final class ReportingRobots implements AutoCloseable {
    private static final int BEAT_MILLIS = 250;

    private final RecordingServer server = new RecordingServer();

    /** The settings of a robot that sends these reports on each connection. */
    public Map<String, String> robot(String id, List<String> sent) {
        server.on("/" + id + "/events", (request, exchange) -> stream(sent, exchange));
        return Map.of("adapter", "http", "url", server.url() + "/" + id);
    }

    @Override
    public void close() {
        server.close();
    }

    private static void stream(List<String> reports, HttpExchange exchange) throws IOException, InterruptedException {
        exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, 0);
        OutputStream out = exchange.getResponseBody();
        for (Iterator<String> next = reports.iterator(); ; ) {
            out.write(("data: " + (next.hasNext() ? next.next() : "{}") + "\n\n").getBytes(UTF_8));
            out.flush();
            TimeUnit.MILLISECONDS.sleep(next.hasNext() ? 0 : BEAT_MILLIS);
        }
    }
}
