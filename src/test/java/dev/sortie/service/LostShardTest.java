package dev.sortie.service;

import dev.sortie.store.MissionStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import org.junit.jupiter.api.Test;

class LostShardTest {
    @Test
    void aSingleInstanceTakesBackAShardFromAProcessThatHasGone() {
        try (Service service = new Service()) {
            Client api = service.client();
            String id = api.submit(Client.tree("<Sleep msec=\"900000\"/>"), "");
            MissionStore store = service.context().getBean(MissionStore.class);
            store.acquire(store.mission(id).shard(), System.currentTimeMillis());

            api.post("/missions/" + id + "/pause").expect(503);
            api.awaitAt(
                    "/actuator/health/readiness",
                    health -> health.get("status").asString().equals("UP"));
            api.awaitState(id, "RUNNING");
        }
    }
}
