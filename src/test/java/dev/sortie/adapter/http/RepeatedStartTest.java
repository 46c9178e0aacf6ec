package dev.sortie.adapter.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class RepeatedStartTest {
    @Test
    void aStartWhoseConnectionBrokeIsRepeatedUnderItsIdBeforeTheLinkTimesOut() throws Exception {
        Client api = Service.shared().client();
        try (PlainRobot robot = new PlainRobot()) {
            // It sends one report, so the link lasts three seconds: less than a start's deadline.
            robot.events = PlainRobot.STREAM + "data: {\"nodes\": [\"Dock\"]}\n\n";
            robot.answer = "";
            api.json("PUT", "/robots/hangs-up", Map.of("adapter", "http", "url", robot.url()))
                    .expect(201);
            String mission = api.submit(Client.tree("<Dock/>"), "robot=hangs-up");

            List<String> sent = await().until(
                            () -> robot.requests.stream()
                                    .map(request -> StringUtils.substringBefore(request.head(), " http"))
                                    .filter(line -> !line.startsWith("post"))
                                    .toList(),
                            lines -> lines.stream()
                                            .filter(line -> line.startsWith("put"))
                                            .count()
                                    >= 2);

            assertThat(sent)
                    .containsSequence(sent.get(sent.size() - 1), sent.get(sent.size() - 1))
                    .last()
                    .asString()
                    .startsWith("put /actions/");
            api.post("/missions/" + mission + "/cancel");
        }
    }
}
