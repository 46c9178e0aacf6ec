package dev.sortie.api.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jwt.PlainJWT;
import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Service;
import dev.sortie.testing.SortieProcess;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;

/** A service with tokens and an identity provider. */
class AccessTest {
    private static final List<String> ROLES = List.of("nobody", "viewer", "operator", "admin");
    private static final Pattern PUBLIC = Pattern.compile("GET /(|whoami|docs|openapi.*|swagger-ui.*|console.*)");

    /** Any other GET is for viewers. A new route that is not a GET must be listed. */
    private static final Map<String, String> WRITES = Map.ofEntries(
            Map.entry("POST /trees/validate", "viewer"),
            Map.entry("POST /simulations", "viewer"),
            Map.entry("POST /explorations", "viewer"),
            Map.entry("POST /missions/{id}/replay", "viewer"),
            Map.entry("POST /missions", "operator"),
            Map.entry("POST /missions/batch", "operator"),
            Map.entry("POST /missions/{id}/cancel", "operator"),
            Map.entry("POST /missions/{id}/pause", "operator"),
            Map.entry("POST /missions/{id}/resume", "operator"),
            Map.entry("POST /missions/{id}/answer", "operator"),
            Map.entry("PATCH /missions/{id}/blackboard", "operator"),
            Map.entry("POST /robots/{id}/release", "operator"),
            Map.entry("POST /missions/{id}/retry", "operator"),
            Map.entry("PUT /missions/{id}/tree", "operator"),
            Map.entry("POST /robots/{id}/hold", "operator"),
            Map.entry("POST /robots/{id}/drain", "operator"),
            Map.entry("POST /robots/{id}/resume", "operator"),
            Map.entry("POST /fleet/hold", "operator"),
            Map.entry("POST /fleet/resume", "operator"),
            Map.entry("PATCH /missions/{id}", "operator"),
            Map.entry("POST /resources/{name}/release", "operator"),
            Map.entry("PUT /resources/{name}", "admin"),
            Map.entry("DELETE /resources/{name}", "admin"),
            Map.entry("PUT /robots/{id}", "admin"),
            Map.entry("DELETE /robots/{id}", "admin"),
            Map.entry("PUT /schedules/{name}", "admin"),
            Map.entry("DELETE /schedules/{name}", "admin"),
            Map.entry("PUT /layouts/{name}", "admin"),
            Map.entry("DELETE /layouts/{name}", "admin"),
            Map.entry("PUT /trees/{name}", "admin"),
            Map.entry("DELETE /trees/{name}", "admin"));

    @AutoClose
    private static final IdentityProvider provider = new IdentityProvider();

    @AutoClose
    private static final Service service = new Service(
            "--sortie.security.viewer-token=" + token("viewer"),
            "--sortie.security.operator-token=" + token("operator"),
            "--sortie.security.admin-token=" + token("admin") + "\n",
            "--sortie.security.roles-claim=realm_access.roles",
            "--sortie.security.role-prefix=fleet-",
            "--sortie.security.allowed-origins=https://fleet.example/",
            "--management.endpoints.web.exposure.include=health,prometheus,env",
            "--spring.security.oauth2.resourceserver.jwt.issuer-uri=" + provider.issuer(),
            "--spring.security.oauth2.resourceserver.jwt.audiences=sortie");

    private static String token(String role) {
        return "p@ss!" + role + "#0123456789";
    }

    private static Client bearing(String token) {
        return service.client().with("Authorization", "Bearer " + token);
    }

    private static Client as(String role) {
        return bearing(token(role));
    }

    static Stream<Object[]> routes() {
        Stream<Object[]> mapped = service
                .context()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .keySet()
                .stream()
                .flatMap(route -> {
                    assertThat(route.getMethodsCondition().getMethods())
                            .as("the methods of %s", route)
                            .isNotEmpty();
                    return route.getMethodsCondition().getMethods().stream()
                            .flatMap(method -> route.getPatternsCondition().getPatterns().stream()
                                    .map(path -> method + " " + path));
                })
                .sorted()
                .map(route -> new Object[] {
                    route,
                    PUBLIC.matcher(route).matches() ? "nobody" : route.startsWith("GET ") ? "viewer" : WRITES.get(route)
                });
        return Stream.concat(
                mapped,
                Stream.of(
                        new Object[] {"GET /actuator/health/liveness", "nobody"},
                        new Object[] {"GET /actuator/health/readiness", "nobody"},
                        new Object[] {"GET /console/app.js", "nobody"},
                        new Object[] {"GET /actuator/prometheus", "viewer"},
                        new Object[] {"HEAD /missions", "viewer"},
                        new Object[] {"GET /no/such/route", "viewer"},
                        new Object[] {"GET /actuator/env", "admin"},
                        new Object[] {"GET /%61ctuator/env", "admin"},
                        new Object[] {"POST /no/such/route", "admin"},
                        new Object[] {"PUT /trees/validate", "admin"}));
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aRouteTakesItsRoleAndThoseAbove(String route, String needed) throws Exception {
        assertThat(needed).as("the role of %s", route).isIn(ROLES);
        assertThat(verdict(route, null)).isEqualTo(needed.equals("nobody") ? 0 : 401);
        assertThat(verdict(route, token("admin") + "x")).isEqualTo(401);
        for (String role : ROLES) {
            int expected = ROLES.indexOf(role) >= ROLES.indexOf(needed) ? 0 : 403;
            assertThat(verdict(route, provider.sign(provider.claims("admin", "fleet-" + role))))
                    .as("a JWT of %s", role)
                    .isEqualTo(expected);
            if (!role.equals("nobody")) {
                assertThat(verdict(route, token(role)))
                        .as("the token of %s", role)
                        .isEqualTo(expected);
            }
        }
    }

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** 401, 403, or 0 where the request got in. It does not wait for the end of a stream. */
    private static int verdict(String route, String token) throws Exception {
        String path = StringUtils.substringAfter(route, " ").replaceAll("\\{[^}]*}|\\*+", "x");
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(service.client().base() + path))
                .method(StringUtils.substringBefore(route, " "), HttpRequest.BodyPublishers.noBody());
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<InputStream> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        response.body().close();
        assertThat(response.statusCode()).isLessThan(500);
        assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'self'");
        if (response.statusCode() != 401 && response.statusCode() != 403) {
            return 0;
        }
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(response.headers().firstValue("WWW-Authenticate").orElseThrow())
                .startsWith("Bearer");
        return response.statusCode();
    }

    @Test
    void refusesAJwtThatIsNotGoodForThisService() {
        try (IdentityProvider impostor = new IdentityProvider()) {
            for (String token : List.of(
                    impostor.sign(provider.claims("fleet-admin")),
                    new PlainJWT(provider.claims("fleet-admin").build()).serialize(),
                    provider.sign(provider.claims("fleet-admin").audience("other")),
                    provider.sign(provider.claims("fleet-admin").issuer(impostor.issuer())),
                    provider.sign(provider.claims("fleet-admin").claim("exp", 1000)),
                    "a.b.c")) {
                Client.Reply reply = bearing(token).get("/missions");
                reply.expect(401);
                assertThat(reply.text()).doesNotContain(token);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"JWT, 200", "at+jwt, 200", "application/at+JWT, 200", "logout+jwt, 401"})
    void takesTheTypesOfAccessTokens(String type, int status) {
        bearing(provider.sign(provider.claims("fleet-viewer"), new JOSEObjectType(type)))
                .get("/missions")
                .expect(status);
    }

    @Test
    void takesALargeTokenAndSaysWhenOneIsTooLarge() {
        Function<Integer, Client.Reply> withGroups =
                size -> bearing(provider.sign(provider.claims("fleet-viewer").claim("groups", "g".repeat(size))))
                        .get("/missions");

        withGroups.apply(23_000).expect(200);
        assertThat(withGroups.apply(40_000).expect(431).get("detail").asString())
                .contains("32 KiB");
    }

    @Test
    void namesTheAudienceThatATokenLacks() {
        assertThat(bearing(provider.sign(provider.claims("fleet-viewer").audience("account")))
                        .get("/missions")
                        .detail())
                .contains("must name sortie", "audience mapper");
    }

    @Test
    void theDocsNameNoSchemeOrHostThatAProxyCouldChange() {
        assertThat(service.client().get("/openapi").json().get("servers").findValuesAsString("url"))
                .containsExactly("/");
        assertThat(service.client()
                        .get("/docs")
                        .headers()
                        .firstValue("Location")
                        .orElseThrow())
                .startsWith("/");
        assertThat(service.client()
                        .get("/openapi/swagger-config")
                        .json()
                        .get("url")
                        .asString())
                .isEqualTo("/openapi");
    }

    @Test
    void aStreamEndsWithItsToken() {
        long almostPastTheSkew = Instant.now().getEpochSecond() - 57;
        try (Events events = bearing(
                        provider.sign(provider.claims("fleet-viewer").claim("exp", almostPastTheSkew)))
                .events("/events?robot=sim-3")) {
            assertThat(events.rest()).extracting(Events.Event::type).containsExactly("snapshot");
        }
    }

    @Test
    void recordsWhoGaveEachCommand() {
        String id = as("operator")
                .with("Idempotency-Key", "any \"text\"\t;")
                .submit(Client.tree("<Sleep msec=\"60000\"/>"), "");
        bearing(provider.sign(provider.claims("fleet-operator"))).post("/missions/" + id + "/cancel");

        JsonNode mission = as("viewer").awaitState(id, "CANCELED");
        assertThat(mission.get("createdBy").asString()).isEqualTo("operator");
        assertThat(mission.get("commands").findValuesAsString("by")).containsExactly("ada");
    }

    @Test
    void onlyAdminsSeeWhereARobotIsAndNobodySeesItsToken() {
        String port = String.valueOf(SortieProcess.freePort());
        as("admin")
                .json(
                        "PUT",
                        "/robots/away",
                        Map.of("adapter", "http", "url", "http://127.0.0.1:" + port, "token", "robot-secret"))
                .expect(201);
        JsonNode robot = as("admin")
                .awaitAt(
                        "/robots/away",
                        view -> view.path("linkError").asString("").contains("refused"));

        assertThat(robot.toString()).contains(":" + port).doesNotContain("robot-secret");
        try (Events events = as("viewer").events("/events")) {
            assertThat(List.of(
                            as("operator").get("/robots/away").text(),
                            as("operator").get("/robots").text(),
                            as("operator").post("/robots/away/release").text(),
                            events.next().data().toString()))
                    .allSatisfy(text -> assertThat(text).contains("away").doesNotContain(":" + port, "robot-secret"));
        }
    }

    @Test
    void tellsWhoIsAsking() {
        assertThat(service.client().get("/whoami").text())
                .isEqualTo("{\"name\":null,\"role\":null,\"signInRequired\":true}");
        assertThat(bearing(provider.sign(provider.claims("fleet-viewer", "fleet-operator")))
                        .get("/whoami")
                        .text())
                .isEqualTo("{\"name\":\"ada\",\"role\":\"operator\",\"signInRequired\":true}");
        assertThat(as("viewer").post("/missions").detail()).isEqualTo("This needs the operator role.");
    }

    @Test
    void onlyListedSitesPassAPreflight() {
        Function<String, Optional<String>> allowed = origin -> service.client()
                .with("Origin", origin)
                .with("Access-Control-Request-Method", "POST")
                .with("Access-Control-Request-Headers", "authorization")
                .send("OPTIONS", "/missions", null, new byte[0])
                .headers()
                .firstValue("Access-Control-Allow-Origin");
        assertThat(allowed.apply("https://fleet.example")).hasValue("https://fleet.example");
        assertThat(allowed.apply("https://other.example")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/console/../missions", "/console/%2e%2e/missions", "/whoami;/../missions", "//missions"})
    void refusesAPathThatIsNotPlain(String path) {
        assertThat(service.client().get(path).expect(400).get("detail").asString())
                .contains("rejected");
    }
}
