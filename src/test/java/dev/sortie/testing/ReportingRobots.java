package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;

/** Robots over HTTP that send the reports that they are given, and then only show that they are there. */
public final class ReportingRobots implements AutoCloseable {
    private static final int BEAT_MILLIS = 250;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, List<String>> reports = new ConcurrentHashMap<>();

    public ReportingRobots() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    /** The settings of a robot that sends these reports on each connection. */
    public Map<String, String> robot(String id, List<String> sent) {
        reports.put(id, sent);
        return Map.of(
                "adapter",
                "http",
                "url",
                "http://127.0.0.1:" + server.getAddress().getPort() + "/" + id);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!exchange.getRequestMethod().equals("GET")) {
                exchange.sendResponseHeaders(204, -1);
                return;
            }
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            OutputStream out = exchange.getResponseBody();
            String id = StringUtils.substringBetween(exchange.getRequestURI().getPath(), "/");
            for (Iterator<String> next = reports.get(id).iterator(); ; ) {
                out.write(("data: " + (next.hasNext() ? next.next() : "{}") + "\n\n").getBytes(UTF_8));
                out.flush();
                TimeUnit.MILLISECONDS.sleep(next.hasNext() ? 0 : BEAT_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
