package dev.sortie.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Sends requests at the same moment, and takes their answers as fast as it can. */
final class Burst implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final String base;

    /** A status of zero means that no whole answer came. {@code text} is how it begins. */
    record Answer(int status, double seconds, boolean retryAfter, String location, String text) {
        boolean served() {
            return status / 100 == 2;
        }

        boolean tooLarge() {
            return status == 422 && text.contains("MiB of memory");
        }

        boolean refusedForNow() {
            return status == 429 && retryAfter;
        }
    }

    Burst(String base) {
        this.base = base;
    }

    HttpRequest get(String path) {
        return to(path).build();
    }

    HttpRequest post(String path) {
        return to(path).POST(HttpRequest.BodyPublishers.noBody()).build();
    }

    HttpRequest json(String method, String path, String body) {
        return with(method, path, "application/json", body);
    }

    HttpRequest xml(String method, String path, String body) {
        return with(method, path, "application/xml", body);
    }

    HttpRequest with(String method, String path, String type, String body) {
        return to(path).header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body.getBytes(UTF_8)))
                .build();
    }

    List<Answer> send(List<HttpRequest> requests) {
        return requests.stream().map(this::begin).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    CompletableFuture<Answer> begin(HttpRequest request) {
        return CompletableFuture.supplyAsync(() -> exchange(request), threads);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(base + path)).timeout(PATIENCE);
    }

    private Answer exchange(HttpRequest request) {
        long began = System.nanoTime();
        try {
            HttpResponse<InputStream> response = http.send(request, HttpResponse.BodyHandlers.ofInputStream());
            boolean events =
                    response.headers().firstValue("Content-Type").orElse("").contains("event-stream");
            String text;
            try (InputStream body = response.body()) {
                text = new String(body.readNBytes(events ? 50 : 400), UTF_8);
                skip(body, events);
            }
            return new Answer(
                    response.statusCode(),
                    (double) (System.nanoTime() - began) / 1e9,
                    response.headers().firstValue("Retry-After").isPresent(),
                    response.headers().firstValue("Location").orElse(""),
                    text);
        } catch (IOException | InterruptedException e) {
            return new Answer(0, (double) (System.nanoTime() - began) / 1e9, false, "", e.toString());
        }
    }

    /** Reads to the end, or of an event stream to the end of the first event. */
    private static void skip(InputStream body, boolean events) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int count; (count = body.read(buffer)) >= 0; ) {
            if (events && IntStream.range(0, count).anyMatch(i -> buffer[i] == '\n')) {
                return;
            }
        }
    }
}
