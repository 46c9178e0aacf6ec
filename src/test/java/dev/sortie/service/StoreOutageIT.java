package dev.sortie.service;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.console.Onlooker;
import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestRobot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL goes away under the packaged jar, and comes back. */
class StoreOutageIT {
    private static final String READINESS = "/actuator/health/readiness";

    @Test
    void nothingStartsButCancelsGoOutUntilTheStoreIsBack(@TempDir Path folder) {
        try (Postgres postgres = new Postgres();
                TestRobot stepping = new TestRobot();
                TestRobot busy = new TestRobot();
                SortieProcess sortie = SortieProcess.start(
                        folder,
                        "--spring.datasource.url=" + postgres.newDatabase(),
                        "--sortie.robots.stepping.adapter=http",
                        "--sortie.robots.stepping.url=" + stepping.serveHttp(),
                        "--sortie.robots.busy.adapter=grpc",
                        "--sortie.robots.busy.url=" + busy.serveGrpc());
                Onlooker console = new Onlooker(sortie.client().base(), "/robots")) {
            Client api = sortie.client();
            String steps = api.submit(tree("""
                    <Sequence><Script code="n := 0"/><Repeat num_cycles="-1">
                      <Sequence><Work ms="20" value="{n}"/><Script code="n += 1"/></Sequence>
                    </Repeat></Sequence>"""), "robot=stepping");
            String endless = api.submit(tree("<Work ms=\"900000\"/>"), "robot=busy");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> stepping.log.starts().size() > 3 && busy.log.isMoving());

            postgres.stop();
            api.awaitAt(READINESS, health -> health.get("status").asString().equals("DOWN"));
            api.awaitAt(
                    "/missions/" + steps,
                    mission -> mission.path("waitingFor").asString("").equals("store"));
            int startsBefore = stepping.log.starts().size();
            assertThat(api.get("/fleet").expect(200).get("storeUp").asBoolean()).isFalse();
            console.sees("#banners", "The store is down");
            console.sees(".robot[data-key=stepping]", "Waiting for the store");
            api.get("/actuator/health/liveness").expect(200);
            api.xml("POST", "/missions?name=refused", tree("<AlwaysSuccess/>")).expect(503);
            api.json("PUT", "/robots/new", Map.of("adapter", "sim")).expect(503);
            api.xml("PUT", "/trees/new", tree("<AlwaysSuccess/>")).expect(503);
            api.get("/missions").expect(503);
            api.post("/missions/" + endless + "/cancel").expect(503);
            await().until(() -> busy.log.lines().contains("Work CANCELED"));
            assertThat(api.metric("sortie_store_up")).isZero();
            assertThat(stepping.log.starts()).hasSize(startsBefore);

            postgres.start();
            api.awaitAt(READINESS, health -> health.get("status").asString().equals("UP"));
            api.awaitState(endless, "CANCELED");
            console.seesNoBanner();
            await().until(() -> stepping.log.starts().size() > startsBefore + 3);
            api.post("/missions/" + steps + "/cancel");
            api.awaitState(steps, "CANCELED");
            assertThat(stepping.log.starts())
                    .extracting(start -> ((Number) start.inputs().get("value")).intValue())
                    .isEqualTo(IntStream.range(0, stepping.log.starts().size())
                            .boxed()
                            .toList());
            api.awaitState(api.submit(tree("<Work/>"), "robot=busy"), "SUCCEEDED");
            api.awaitAt("/missions", page -> page.path("items").size() == 3);
            assertThat(sortie.log()).doesNotContain("database-secret");
        }
    }
}
