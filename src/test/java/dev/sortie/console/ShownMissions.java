package dev.sortie.console;

import static dev.sortie.testing.Client.tree;

import dev.sortie.testing.Client;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Missions and robots of one test on the {@link ConsoleService}. Closing it cancels those that have not ended. */
final class ShownMissions implements AutoCloseable {
    static final String ENDLESS = "<Work name='haul' ms='600000'/>";

    private final Client api = ConsoleService.api();
    /** Newest first, so that a cancel starts none that is queued behind. */
    private final List<String> ids = new ArrayList<>();

    /** Adds a simulated robot. */
    String robot(String id) {
        return robot(id, Map.of());
    }

    String robot(String id, Map<String, String> labels) {
        api.json("PUT", "/robots/" + id, Map.of("adapter", "sim", "labels", labels))
                .expect(201);
        return id;
    }

    String submit(String nodes, Map<String, Object> fields) {
        Map<String, Object> request = new HashMap<>(fields);
        request.putIfAbsent("tree", tree(nodes));
        String id = api.json("POST", "/missions", request).expect(201).get("id").asString();
        ids.add(0, id);
        return id;
    }

    String submit(String nodes) {
        return submit(nodes, Map.of());
    }

    /** Returns once the robot has accepted an action. */
    String running(String nodes, String robot) {
        String id = submit(nodes, Map.of("robot", robot));
        api.awaitAt(
                "/missions/" + id,
                mission -> mission.get("actions")
                        .valueStream()
                        .anyMatch(action -> action.get("type").asString().equals("Work")
                                && action.get("state").asString().equals("RUNNING")));
        return id;
    }

    @Override
    public void close() {
        ids.forEach(id -> api.post("/missions/" + id + "/cancel?force=true"));
    }
}
