package dev.sortie.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.LiftSite;
import dev.sortie.testing.Replicas;
import dev.sortie.testing.Replicas.Replica;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Has eight robots of two kinds deliver orders through one lift and a door service, on three processes of the packaged
 * jar that are killed in turn, and checks how every order ends. Arguments: orders (200), and kills (3).
 */
public final class LiftBenchmark {
    private LiftBenchmark() {}

    public static void main(String[] args) throws Exception {
        int orders = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        int kills = args.length > 1 ? Integer.parseInt(args[1]) : 3;
        Path folder = Files.createTempDirectory(Path.of("target"), "site-").toAbsolutePath();
        try (LiftSite site = new LiftSite();
                Replicas replicas = new Replicas(
                        folder,
                        Stream.concat(SortieProcess.QUICK_START.stream(), site.settings().stream())
                                .toList())) {
            replicas.all().forEach(Replica::start);
            Replicas.awaitSharing(replicas.all());
            site.register(replicas.get(0).client());
            List<String> ids = new ArrayList<>();
            Set<String> canceled = new HashSet<>();
            for (int round = 0; round < kills; round++) {
                Replica victim = replicas.get(round % 3);
                List<Client> others =
                        replicas.without(victim).stream().map(Replica::client).toList();
                int batch = orders * (round + 1) / kills - ids.size();
                int begunBefore = site.begun();
                while (ids.size() < orders * (round + 1) / kills) {
                    ids.add(submit(others.get(ids.size() % 2), ids.size()));
                }
                List<String> fresh = ids.subList(ids.size() - batch, ids.size());
                await().atMost(Replicas.PATIENCE)
                        .pollInterval(Duration.ofMillis(5))
                        .until(() -> site.begun() > begunBefore + batch / 3);
                cancelSome(others.get(0), fresh, site, canceled);
                victim.process().kill();
                System.out.printf("Killed a replica with %d of %d orders begun%n", site.begun(), ids.size());
                Replicas.awaitSharing(replicas.without(victim));
                cancelSome(others.get(1), fresh, site, canceled);
                victim.start();
                Replicas.awaitSharing(replicas.all());
            }
            System.out.println(check(replicas.get(0).client(), ids, site, canceled));
        }
        System.exit(0);
    }

    private static String submit(Client api, int number) {
        return persist(() -> api.with("Idempotency-Key", "order-" + number)
                        .json("POST", "/missions", LiftSite.order(number, number % 10 == 7 ? 9 : 0)))
                .expect(201)
                .get("id")
                .asString();
    }

    /** The latest that have begun, which are then in or near the lift, and the last of those that wait. */
    private static void cancelSome(Client api, List<String> ids, LiftSite site, Set<String> canceled) {
        for (boolean begun : List.of(true, false)) {
            List<String> some = ids.stream()
                    .filter(id -> site.hasBegun(id) == begun && !canceled.contains(id))
                    .toList();
            for (String id : some.subList(Math.max(0, some.size() - (begun ? 8 : 2)), some.size())) {
                if (persist(() -> api.post("/missions/" + id + "/cancel")).status() == 200) {
                    canceled.add(id);
                }
            }
        }
    }

    private static Map<String, Integer> check(Client api, List<String> ids, LiftSite site, Set<String> canceled) {
        Map<String, Integer> endings = new TreeMap<>();
        for (int number = 0; number < ids.size(); number++) {
            String id = ids.get(number);
            JsonNode mission = api.awaitAt("/missions/" + id, view -> view.hasNonNull("endedAt"));
            assertThat(mission.get("state").asString())
                    .as("%s", mission)
                    .isEqualTo(canceled.contains(id) ? "CANCELED" : "SUCCEEDED");
            site.check(number, mission);
            endings.merge(mission.get("state").asString() + (site.hasBegun(id) ? "" : " in the pool"), 1, Integer::sum);
        }
        api.awaitAt(
                "/resources/lift",
                lift -> lift.get("holders").isEmpty() && lift.get("waiting").isEmpty());
        return endings;
    }

    private static Client.Reply persist(Callable<Client.Reply> request) {
        return await().atMost(Replicas.PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(request, reply -> reply.status() != 503 && reply.status() != 429);
    }
}
