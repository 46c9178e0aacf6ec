package dev.sortie.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.common.Json;
import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** What clients see of a store that was copied while Sortie was off, and so cannot know that it was restored. */
class RestoredStoreTest {
    private static final String BRIEF = Client.tree("<AlwaysSuccess/>");
    private static final String ODD = "nul \0, high \uD83E, low \uDD16, both \uD83E\uDD16, last \uD83E";

    @TempDir
    static Path folder;

    private static Service restored;
    private static String sleeper;
    private static long inTheCopy;
    private static long lost;
    private static long lostOfTheSleeper;

    @BeforeAll
    static void restore() throws IOException {
        Path copy = folder.resolve("copy");
        Path original = folder.resolve("original");
        try (Service service = new Service(original)) {
            inTheCopy = first(service.client(), "/events").id();
            String body = Json.write(
                    Map.of("tree", Client.tree("<Sleep msec=\"900000\"/>"), "blackboard", Map.of("odd", ODD)));
            sleeper = service.client()
                    .send("POST", "/missions", "application/json", body.getBytes(StandardCharsets.UTF_8))
                    .expect(201)
                    .get("id")
                    .asString();
            service.context().close();
            FileSystemUtils.copyRecursively(original, copy);
            try (Service again = new Service(original)) {
                again.client().awaitState(again.client().submit(BRIEF, ""), "SUCCEEDED");
                lost = first(again.client(), "/events").id();
                lostOfTheSleeper = first(again.client(), "/missions/" + sleeper + "/events")
                        .id();
            }
        }
        // Epochs count in seconds, and no operator restores faster than that.
        await().until(() -> System.currentTimeMillis() / 1000 > lostOfTheSleeper / 1_000_000);
        restored = new Service(copy);
        for (int i = 0; i < 5; i++) {
            restored.client().awaitState(restored.client().submit(BRIEF, ""), "SUCCEEDED");
        }
    }

    @AfterAll
    static void stop() {
        restored.close();
    }

    @Test
    void aClientThatIsAheadOfTheCopyIsToldOfTheGap() {
        Events.Event snapshot = resume(String.valueOf(lost), "/events");

        assertThat(snapshot.data().path("gap").asBoolean(false)).isTrue();
        assertThat(snapshot.id()).isGreaterThan(lost).isLessThan(1L << 53);
    }

    @ParameterizedTest
    @ValueSource(strings = {"9007199254740991", "99999999999999999999", "-5", "seven"})
    void soIsOneWhoseIdWasNeverGiven(String id) {
        assertThat(resume(id, "/events").data().path("gap").asBoolean(false)).isTrue();
    }

    @Test
    void otherClientsHaveNoGap() {
        assertThat(first(restored.client(), "/events").data().path("gap").asBoolean(true))
                .isFalse();
        assertThat(resume(String.valueOf(inTheCopy), "/events").type()).isNotEqualTo("snapshot");
    }

    @Test
    void aMissionsOwnIdsKeepRising() {
        Events.Event snapshot = resume(String.valueOf(lostOfTheSleeper), "/missions/" + sleeper + "/events");

        assertThat(snapshot.type()).isEqualTo("snapshot");
        assertThat(snapshot.id()).isGreaterThan(lostOfTheSleeper).isLessThan(1L << 53);
    }

    @Test
    void textThatUtf8CannotHoldIsWhole() {
        assertThat(restored.client().mission(sleeper).at("/blackboard/odd").asString())
                .isEqualTo(ODD);
        assertThat(first(restored.client(), "/missions/" + sleeper + "/events")
                        .data()
                        .at("/blackboard/odd")
                        .asString())
                .isEqualTo(ODD);
    }

    private static Events.Event resume(String id, String path) {
        return first(restored.client().with("Last-Event-ID", id), path);
    }

    private static Events.Event first(Client client, String path) {
        try (Events events = client.events(path)) {
            return events.next();
        }
    }
}
