package dev.sortie.monitor;

import dev.sortie.engine.Status;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Keeps a mission's tree and statuses up to date from its events, across restarts of the service and changes of the tree. */
public final class MissionFollower {
    private static final Duration RETRY = Duration.ofMillis(500);

    /** A stream that is back within this time, as after a handover between replicas, is not reported as lost. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** However often Groot2 asks, the service is asked for the blackboards no more often than this. */
    private static final Duration BLACKBOARD_AGE = Duration.ofMillis(200);

    private final MissionClient client;
    private final Clock clock;
    private final Consumer<String> notes;
    private volatile LiveStatuses statuses;
    private volatile @Nullable Outage outage;
    private @Nullable String lastEventId;
    private String state = "";
    private boolean ended;
    private @Nullable Fetched blackboards;

    private record Outage(Instant since, String cause) {}

    private record Fetched(Instant at, ShownTree tree, JsonNode json) {}

    /** Fetches the tree. {@code notes} gets a sentence for each thing that the user should know. */
    public MissionFollower(MissionClient client, Clock clock, Consumer<String> notes) throws IOException {
        this.client = client;
        this.clock = clock;
        this.notes = notes;
        statuses = new LiveStatuses(new ShownTree(client.treeXml()), clock);
    }

    /** Returns when the mission has ended. */
    public void follow() throws MissionClient.Refused, InterruptedException {
        while (!ended) {
            String cause = "It closed the connection.";
            try {
                client.follow(lastEventId, new Listener());
            } catch (MissionClient.Refused e) {
                throw e;
            } catch (IOException e) {
                cause = String.valueOf(e.getMessage());
            }
            if (!ended) {
                if (outage == null) {
                    outage = new Outage(clock.instant(), cause);
                    notes.accept("Lost the service, and will keep trying: " + cause);
                }
                Thread.sleep(RETRY.toMillis());
            }
        }
    }

    LiveStatuses statuses() {
        return statuses;
    }

    /** Throws while the service is away, since old statuses would pass for live ones. */
    void requireLive() throws IOException {
        Outage present = outage;
        if (present != null && present.since().plus(GRACE).isBefore(clock.instant())) {
            throw new IOException("Sortie cannot be reached: " + present.cause());
        }
    }

    /** The answer of {@code GET /missions/{id}/blackboard}. For one thread only. */
    JsonNode blackboards() throws IOException {
        requireLive();
        ShownTree tree = statuses.tree;
        if (blackboards == null
                || !blackboards.tree().equals(tree)
                || blackboards.at().plus(BLACKBOARD_AGE).isBefore(clock.instant())) {
            JsonNode json = client.blackboards();
            blackboards = new Fetched(clock.instant(), tree, json);
        }
        return blackboards.json();
    }

    private final class Listener implements MissionClient.EventListener {
        @Override
        public void opened() {
            if (outage != null) {
                outage = null;
                notes.accept("The service is back.");
            }
        }

        @Override
        public void received(MissionClient.Event event) throws IOException {
            switch (event.type()) {
                case "snapshot" -> snapshot(event.data());
                case "nodes" -> statuses.tick(changes(event.data().path("changes")));
                case "state" -> state(event.data());
                default -> {}
            }
            lastEventId = event.id();
        }
    }

    /** A stream begins anew with a snapshot after each change of the tree. */
    private void snapshot(JsonNode mission) throws IOException {
        String xml = client.treeXml();
        boolean swapped = !xml.equals(statuses.tree.xml);
        LiveStatuses present = swapped ? new LiveStatuses(new ShownTree(xml), clock) : statuses;
        present.jumpTo(changes(mission.path("nodes")));
        statuses = present;
        if (swapped) {
            notes.accept("The mission has another tree. If Groot2 still shows the old one, connect it again.");
        }
        state(mission);
    }

    private void state(JsonNode mission) {
        String present = mission.path("state").asString("");
        ended = mission.path("finalEventId").isNumber();
        if (!present.equals(state)) {
            state = present;
            notes.accept("The mission is " + state + ".");
        }
    }

    private static List<LiveStatuses.Change> changes(JsonNode nodes) {
        return nodes.valueStream()
                .map(node -> new LiveStatuses.Change(
                        node.path("id").asInt(),
                        Status.named(node.path("status").asString("IDLE")),
                        Status.named(node.path("lastResult").asString("IDLE"))))
                .toList();
    }
}
