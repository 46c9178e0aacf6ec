package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls a running service over HTTP, as a fleet backend would. */
public final class Client {
    private static final JsonMapper JSON = new JsonMapper();
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String base;
    private final List<String> headers;
    private final ApiContract contract;

    public record Reply(int status, HttpHeaders headers, String text) {
        public JsonNode json() {
            return JSON.readTree(text);
        }

        public String detail() {
            return json().path("detail").asString("");
        }

        /** The JSON, after checking the status. */
        public JsonNode expect(int expected) {
            assertThat(status).as(text).isEqualTo(expected);
            return json();
        }
    }

    public Client(String base) {
        this(base, List.of(), null);
    }

    private Client(String base, List<String> headers, ApiContract contract) {
        this.contract = contract;
        this.base = base;
        this.headers = headers;
    }

    /** A file with one tree. */
    public static String tree(String nodes) {
        return "<root BTCPP_format=\"4\"><BehaviorTree ID=\"Main\">" + nodes + "</BehaviorTree></root>";
    }

    public String base() {
        return base;
    }

    public Client with(String header, String value) {
        return new Client(
                base, Stream.concat(headers.stream(), Stream.of(header, value)).toList(), contract);
    }

    /** Fails on any exchange that does not fit the description. */
    public Client checkedBy(ApiContract description) {
        return new Client(base, headers, description);
    }

    /** For a request that the service takes although its description does not offer it. */
    public Client unchecked() {
        return checkedBy(null);
    }

    public Reply get(String path) {
        return send("GET", path, null, new byte[0]);
    }

    public Reply post(String path) {
        return send("POST", path, null, new byte[0]);
    }

    public Reply delete(String path) {
        return send("DELETE", path, null, new byte[0]);
    }

    public Reply json(String method, String path, Object body) {
        return send(method, path, "application/json", JSON.writeValueAsBytes(body));
    }

    public Reply xml(String method, String path, String body) {
        return send(method, path, "application/xml", body.getBytes(UTF_8));
    }

    public Reply send(String method, String path, String contentType, byte[] body) {
        HttpRequest.Builder request = request(path).method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        if (contentType != null) {
            request.header("Content-Type", contentType);
        }
        HttpResponse<String> response = exchange(request, HttpResponse.BodyHandlers.ofString());
        Reply reply = new Reply(response.statusCode(), response.headers(), response.body());
        if (contract != null) {
            contract.check(method, path, contentType, body, reply);
        }
        return reply;
    }

    /** Submits a tree file with options such as {@code robot=sim-1}, and returns the mission's id. */
    public String submit(String xml, String options) {
        return xml("POST", "/missions?" + options, xml).expect(201).get("id").asString();
    }

    public JsonNode mission(String id) {
        return get("/missions/" + id).expect(200);
    }

    /** Waits until what a path gives passes a test. */
    public JsonNode awaitAt(String path, Predicate<JsonNode> test) {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .until(() -> get(path).json(), test);
    }

    public JsonNode awaitState(String id, String state) {
        return awaitAt(
                "/missions/" + id, mission -> mission.path("state").asString("").equals(state));
    }

    public Events events(String path) {
        HttpResponse<InputStream> response = exchange(request(path), HttpResponse.BodyHandlers.ofInputStream());
        assertThat(response.statusCode()).isEqualTo(200);
        return new Events(response.body(), contract == null ? event -> {} : contract.events(path));
    }

    /** The value of the sample that starts with this text, such as {@code sortie_ticks_total}. */
    public double metric(String sample) {
        return get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith(sample + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(sample.length())))
                .findFirst()
                .orElseThrow();
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(PATIENCE);
        return headers.isEmpty() ? request : request.headers(headers.toArray(String[]::new));
    }

    private static <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        try {
            return HTTP.send(request.build(), body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
