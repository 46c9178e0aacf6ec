package dev.sortie.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads one mission through the HTTP API. It makes only GET requests, so a viewer's token is enough. */
public final class MissionClient {
    private static final int ANSWER_MILLIS = 10_000;

    /** Three of the stream's keep-alive comments. */
    private static final int SILENCE_MILLIS = 30_000;

    private static final int MAX_BYTES = 128 << 20;
    private static final int TOO_MANY_REQUESTS = 429;

    private final String missionUrl;
    private final @Nullable String token;
    private final @Nullable SSLContext tls;

    record Event(String id, String type, JsonNode data) {}

    /** An answer that asking again will not change. */
    public static final class Refused extends IOException {
        private final int status;

        Refused(int status, String message) {
            super(message);
            this.status = status;
        }

        public boolean needsToken() {
            return status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_FORBIDDEN;
        }
    }

    interface EventListener {
        void opened();

        void received(Event event) throws IOException;
    }

    /** Without {@code tls}, the JVM's authorities are trusted. */
    public MissionClient(String serviceUrl, String mission, @Nullable String token, @Nullable SSLContext tls) {
        missionUrl = serviceUrl + "/missions/" + URLEncoder.encode(mission, UTF_8);
        this.token = token;
        this.tls = tls;
    }

    String treeXml() throws IOException {
        return text(send(request("/tree/xml", "application/xml", ANSWER_MILLIS)));
    }

    JsonNode blackboards() throws IOException {
        return json(text(send(request("/blackboard", "application/json", ANSWER_MILLIS))));
    }

    /** Passes the mission's events on until the stream ends. */
    void follow(@Nullable String lastEventId, EventListener listener) throws IOException {
        HttpURLConnection connection = request("/events", "text/event-stream", SILENCE_MILLIS);
        if (lastEventId != null) {
            connection.setRequestProperty("Last-Event-ID", lastEventId);
        }
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(send(connection), UTF_8))) {
            listener.opened();
            // Sortie writes each field of an event on one line.
            Map<String, String> fields = new HashMap<>();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.isEmpty()) {
                    fields.put(
                            StringUtils.substringBefore(line, ':'),
                            StringUtils.substringAfter(line, ':').strip());
                    continue;
                }
                String data = fields.get("data");
                if (data != null) {
                    listener.received(
                            new Event(fields.getOrDefault("id", ""), fields.getOrDefault("event", ""), json(data)));
                }
                fields.clear();
            }
        }
    }

    private HttpURLConnection request(String path, String accept, int readTimeoutMillis) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(missionUrl + path).toURL().openConnection();
        // A redirect could take the token to another host.
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(ANSWER_MILLIS);
        connection.setReadTimeout(readTimeoutMillis);
        connection.setRequestProperty("Accept", accept + ", application/problem+json");
        if (token != null) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        if (tls != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls.getSocketFactory());
        }
        return connection;
    }

    private static InputStream send(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        if (status == HttpURLConnection.HTTP_OK) {
            return connection.getInputStream();
        }
        InputStream body = connection.getErrorStream();
        boolean fromSortie =
                body != null && String.valueOf(connection.getContentType()).startsWith("application/problem+json");
        String message = "The service answers " + status
                + (fromSortie
                        ? ": " + json(text(requireNonNull(body))).path("detail").asString("")
                        : ".");
        connection.disconnect();
        // A proxy may give any answer while the service behind it restarts.
        boolean lasts = fromSortie && status < HttpURLConnection.HTTP_INTERNAL_ERROR && status != TOO_MANY_REQUESTS;
        throw lasts ? new Refused(status, message) : new IOException(message);
    }

    private static String text(InputStream body) throws IOException {
        try (body) {
            byte[] bytes = body.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("The answer is larger than the limit of " + (MAX_BYTES >> 20) + " MiB.");
            }
            return new String(bytes, UTF_8);
        }
    }

    private static JsonNode json(String text) throws IOException {
        try {
            return JsonMapper.shared().readTree(text);
        } catch (JacksonException e) {
            throw new IOException("The answer is not JSON: " + e.getOriginalMessage(), e);
        }
    }
}
