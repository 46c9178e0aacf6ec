package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** Submits short missions without a key to one replica after another, and keeps the books on them. */
public final class Submitter implements AutoCloseable {
    private static final String TREE = Client.tree("<Sleep msec=\"300\"/>");

    private final String prefix = UUID.randomUUID() + "-";
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Set<String> accepted = ConcurrentHashMap.newKeySet();
    private final List<Client.Reply> refused = new CopyOnWriteArrayList<>();
    private final List<Replicas.Replica> replicas;
    private int turn;

    public Submitter(List<Replicas.Replica> replicas, Duration pause) {
        this.replicas = replicas;
        var unused = thread.scheduleWithFixedDelay(this::submit, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Stops, and checks that none was refused, and that each is there once and succeeds. Returns their number. */
    public int verify(Client client) throws InterruptedException {
        close();
        assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(refused).isEmpty();
        await().atMost(Replicas.PATIENCE).untilAsserted(() -> {
            List<JsonNode> missions = listed(client);
            assertThat(missions.stream().map(mission -> mission.get("name").asString()))
                    .doesNotHaveDuplicates()
                    .containsAll(accepted);
            assertThat(missions)
                    .allMatch(mission -> mission.get("state").asString().equals("SUCCEEDED"));
        });
        assertThat(accepted).isNotEmpty();
        return accepted.size();
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private void submit() {
        String name = prefix + turn;
        Replicas.Replica replica = replicas.get(turn++ % replicas.size());
        try {
            if (replica.isReady()) {
                Client.Reply reply = replica.client().xml("POST", "/missions?name=" + name, TREE);
                var unused = reply.status() == 201 ? accepted.add(name) : refused.add(reply);
            }
        } catch (UncheckedIOException notRunning) {
            // A load balancer would leave this replica out too.
        }
    }

    private List<JsonNode> listed(Client client) {
        List<JsonNode> missions = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = client.get("/missions?limit=200" + cursor).expect(200);
            page.get("items")
                    .valueStream()
                    .filter(mission -> mission.get("name").asString().startsWith(prefix))
                    .forEach(missions::add);
            cursor = page.get("next").isNull()
                    ? ""
                    : "&cursor=" + page.get("next").asString();
        } while (!cursor.isEmpty());
        return missions;
    }
}
