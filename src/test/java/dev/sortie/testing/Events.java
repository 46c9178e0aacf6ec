package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An open SSE stream. */
public final class Events implements AutoCloseable {
    private static final JsonMapper JSON = new JsonMapper();

    public record Event(long id, String type, JsonNode data) {}

    private final InputStream stream;
    private final BufferedReader lines;
    private final Consumer<Event> check;

    Events(InputStream stream, Consumer<Event> check) {
        this.check = check;
        this.stream = stream;
        lines = new BufferedReader(new InputStreamReader(stream, UTF_8));
    }

    /** The next event, or null at the end of the stream. Fails after a few keep-alives. */
    public Event next() {
        Map<String, String> fields = new HashMap<>();
        try {
            int comments = 0;
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.isEmpty() && fields.containsKey("data")) {
                    Event event = new Event(
                            Long.parseLong(fields.get("id")), fields.get("event"), JSON.readTree(fields.get("data")));
                    check.accept(event);
                    return event;
                }
                comments += line.startsWith(":") ? 1 : 0;
                assertThat(comments).as("keep-alives without an event").isLessThan(5);
                fields.put(
                        StringUtils.substringBefore(line, ":"),
                        StringUtils.substringAfter(line, ":").strip());
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The events up to and with the first that passes a test, or up to the end. */
    public List<Event> until(Predicate<Event> last) {
        List<Event> events = new ArrayList<>();
        for (Event event; (event = next()) != null; ) {
            events.add(event);
            if (last.test(event)) {
                break;
            }
        }
        return events;
    }

    public List<Event> rest() {
        return until(event -> false);
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
