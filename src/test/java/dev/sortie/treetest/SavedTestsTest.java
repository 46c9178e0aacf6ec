package dev.sortie.treetest;

import static dev.sortie.tree.Trees.file;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.Simulator;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

public class SavedTestsTest {
    private final Client api = Service.shared().client();

    /** Returns the file, after checking that it passes. */
    public static String save(Client api, String mission) {
        Client.Reply reply = api.get("/missions/" + mission + "/test");
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
        assertThat(run(reply.text()).explanation()).as(reply.text()).isEmpty();
        return reply.text();
    }

    private static TestResult run(String yaml) {
        return new TestRunner(ConformanceCase.PROGRAMS, null, Simulator.BUDGET)
                .run(Path.of("saved.test.yaml"), yaml.getBytes(UTF_8), name -> true)
                .get(0);
    }

    private String robot(String name) {
        api.json("PUT", "/robots/" + name, Map.of("adapter", "sim")).expect(201);
        api.awaitAt("/robots/" + name, robot -> robot.has("nodes"));
        return "robot=" + name;
    }

    private void awaitAction(String mission) {
        api.awaitAt(
                "/missions/" + mission,
                view -> view.at("/actions/0/state").asString("").equals("RUNNING"));
    }

    @Test
    void theTestKeepsEveryValueAndNoticesAnEdit() {
        String tree = file("""
                <Sequence>
                  <Work ms="20" value="{order}" result="{echo}"/>
                  <AskOperator question="On?" answer="{said}"/>
                  <DriveTo goal="office" speed="100"/>
                  <Work ms="5" fail="true"/>
                </Sequence>""");
        Map<String, Object> order = Map.of(
                "id",
                9007199254740993L,
                "texts",
                List.of("007", "no", "1e5", "1.10", "", "~", "a: b\n\tgrüß\u0001"),
                "small",
                1e-7);
        String mission = api.json(
                        "POST",
                        "/missions?" + robot("saved-values"),
                        Map.of("tree", tree, "blackboard", Map.of("order", order, "orders", 3)))
                .expect(201)
                .get("id")
                .asString();
        api.awaitAt("/missions/" + mission, view -> !view.get("questions").isEmpty());
        assertThat(api.get("/missions/" + mission + "/test")
                        .expect(409)
                        .get("detail")
                        .asString())
                .contains("has yet to end");
        api.json("POST", "/missions/" + mission + "/answer", Map.of("answer", "no"))
                .expect(200);
        api.awaitState(mission, "FAILED");

        String saved = save(api, mission);

        assertThat(saved)
                .contains("status: FAILURE", "9007199254740993", "said: 'no'")
                .doesNotContain("orders");
        assertThat(run(saved.replace("goal=\"office\"", "goal=\"gate\""))
                        .mismatch()
                        .message())
                .isEqualTo("Expected DriveTo to get 'office' as 'goal', but it got 'gate'.");
    }

    @Test
    void aPauseAPreemptionAndACancelAreSavedWithTheirCleanups() {
        String robot = robot("saved-cancel");
        String mission = api.submit(
                file("<Restartable><Finally><Work ms='600000'/><Announce text='done'/></Finally></Restartable>"),
                robot);
        awaitAction(mission);
        api.post("/missions/" + mission + "/pause").expect(200);
        api.post("/missions/" + mission + "/resume").expect(200);
        awaitAction(mission);
        api.awaitState(api.submit(file("<Work ms='5'/>"), robot + "&preempt=true&priority=5"), "SUCCEEDED");
        awaitAction(mission);
        api.post("/missions/" + mission + "/cancel").expect(200);
        api.awaitState(mission, "CANCELED");

        assertThat(save(api, mission))
                .contains("status: CANCELED", "preemptions:")
                .containsSubsequence("halt: Work", "start: Announce", "halt: Work", "start: Announce");
    }

    @Test
    void aResourceIsSavedAsAnActionThatEnds() {
        api.json("PUT", "/resources/saved-lift", Map.of("capacity", 1)).expect(201);
        String mission = api.submit(
                file("<WithResource name='saved-lift'><Work ms='5'/></WithResource>"), robot("saved-resource"));
        api.awaitState(mission, "SUCCEEDED");

        assertThat(save(api, mission)).contains("WithResource:", "start: Work");
    }
}
