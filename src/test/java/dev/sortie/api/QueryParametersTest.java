package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;

class QueryParametersTest {
    private static final Client API = Service.shared().client();
    private static final String BRIEF = tree("<AlwaysSuccess/>");

    @ParameterizedTest
    @ValueSource(strings = {"bogus=1", "bogus=", "bogus"})
    void everyRouteRefusesAParameterThatItDoesNotKnow(String query) {
        List<String> tried = new ArrayList<>();
        Service.shared()
                .context()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .forEach((route, handler) -> {
                    if (handler.getBeanType().getName().startsWith("dev.sortie.")) {
                        String method = route.getMethodsCondition()
                                .getMethods()
                                .iterator()
                                .next()
                                .name();
                        String path = route.getPatternsCondition()
                                .getPatterns()
                                .iterator()
                                .next()
                                .getPatternString()
                                .replaceAll("\\{.*?}", "x");
                        byte[] body = method.equals("GET") ? new byte[0] : "{}".getBytes(UTF_8);
                        Client.Reply reply = API.send(method, path + "?" + query, "application/json", body);
                        assertThat(reply.status() + " " + reply.detail())
                                .as("%s %s", method, path)
                                .startsWith("400")
                                .contains("'bogus'");
                        tried.add(path);
                    }
                });
        assertThat(tried).hasSizeGreaterThan(35);
    }

    @ParameterizedTest
    @CsvSource({"forse=true, force", "force=, no value", "force, no value", "force=false&force=true, more than once"})
    void aCancelThatMayBeMisreadDoesNothing(String query, String hint) {
        String id = API.submit(tree("<Sleep msec='900000'/>"), "");
        assertThat(API.post("/missions/" + id + "/cancel?" + query)
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains(hint);
        assertThat(API.mission(id).get("state").asString()).isEqualTo("RUNNING");
        API.post("/missions/" + id + "/cancel?force=true").expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"60000", "60000.0", "6e4", "0.6E5", "600000e-1"})
    void aWholeNumberIsOneInAnySpelling(String number) {
        assertThat(withTimeout(number).expect(201).get("timeoutMs").asLong()).isEqualTo(60_000);
        assertThat(API.mission(API.submit(BRIEF, "priority=" + number))
                        .get("priority")
                        .asInt())
                .isEqualTo(60_000);
        API.get("/missions?robot=nobody&limit=" + number).expect(200);
        API.json("POST", "/simulations", Map.of("tree", BRIEF, "maxTicks", Double.valueOf(number)))
                .expect(200);
    }

    @ParameterizedTest
    @CsvSource({
        "0.5, a whole number",
        "1e-9, a whole number",
        "true, a whole number",
        "1e30, out of range",
        "\"1e999999999\", out of range"
    })
    void anotherNumberIsNotRounded(String number, String hint) {
        assertThat(withTimeout(number).expect(400).get("detail").asString()).contains("'timeoutMs'", hint);
        API.get("/missions?limit=" + number.replace("\"", "")).expect(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"labels", "pool", "blackboard"})
    void aFieldThatIsNoJsonIsNamed(String field) {
        assertThat(API.xml("POST", "/missions?" + field + "=order:A", BRIEF)
                        .expect(400)
                        .get("detail")
                        .asString())
                .startsWith("'" + field + "' takes a JSON object");
    }

    @Test
    void aSwitchSaysWhatItTakes() {
        assertThat(API.post("/missions/x/cancel?force=maybe").detail()).isEqualTo("'force' must be true or false.");
    }

    private static Client.Reply withTimeout(String number) {
        String body = "{\"tree\": \"" + BRIEF.replace('"', '\'') + "\", \"timeoutMs\": " + number + "}";
        return API.send("POST", "/missions", "application/json", body.getBytes(UTF_8));
    }
}
