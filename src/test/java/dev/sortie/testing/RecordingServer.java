package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An outside service on loopback that keeps the requests as they came. It answers 204 unless a path has a handler. */
public final class RecordingServer implements AutoCloseable {
    /** {@code target} is the path and query, not decoded. */
    public record Request(String method, String target, Headers headers, String body) {}

    public interface Handler {
        void handle(Request request, HttpExchange exchange) throws IOException, InterruptedException;
    }

    private final List<Request> requests = Collections.synchronizedList(new ArrayList<>());
    private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public RecordingServer() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 2000);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    public static void reply(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body);
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public void on(String path, Handler handler) {
        handlers.put(path, handler);
    }

    public void on(String path, int status, String type, String body) {
        on(path, (request, exchange) -> reply(exchange, status, type, body.getBytes(UTF_8)));
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    /** Those whose Idempotency-Key names a mission. */
    public List<Request> requestsOf(String mission) {
        return requests().stream()
                .filter(request -> request.headers().getFirst("Idempotency-Key").startsWith(mission))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Request request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            requests.add(request);
            handlers.getOrDefault(exchange.getRequestURI().getRawPath(), (any, its) -> its.sendResponseHeaders(204, -1))
                    .handle(request, exchange);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }
}
