package dev.sortie.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.RobotSpec;
import dev.sortie.store.MissionStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.RecordingServer;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestAuthority;
import dev.sortie.testing.TestRobot;
import dev.sortie.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ChartIT {
    private static final String EVERYTHING =
            "encryption.existingSecret=keys,resources.requests.cpu=2500m,auth.existingSecret=tokens,auth.oidc.issuerUri=http://127.0.0.1:1,auth.oidc.audience=sortie,"
                    + "postgresql.url=jdbc:postgresql://db/sortie,postgresql.existingSecret=db,grpc.enabled=true,grpc.tlsSecret=tls,"
                    + "ingress.enabled=true,ingress.host=sortie.example,ingress.tlsSecret=tls,monitoring.serviceMonitor.enabled=true,"
                    + "monitoring.prometheusRule.enabled=true,monitoring.dashboard.enabled=true,config.sortie.max-missions=1,"
                    + "services.ward-doors.url=http://doors,services.ward-doors.existingSecret=doors,services.ward-doors.tokenKey=token,"
                    + "services.ward-doors.headerKeys.X-Api-Key=key,services.ward-doors.settings.max-calls=4";
    private static final String CLUSTER =
            "cluster.enabled=true,replicaCount=3,postgresql.url=jdbc:postgresql://db/sortie";

    @TempDir
    Path root;

    private record Release(List<JsonNode> objects) {
        static Release of(String values) {
            Tool.run("helm", "lint", "--strict", "helm", "--set", values).succeeded();
            return new Release(Image.parse(Tool.run("helm", "template", "fleet", "helm", "--set", values)
                    .succeeded()));
        }

        JsonNode get(String kind, String name) {
            return objects.stream()
                    .filter(object -> object.path("kind").asString("").equals(kind)
                            && object.at("/metadata/name").asString().equals(name))
                    .findFirst()
                    .orElseThrow();
        }

        JsonNode get(String kind) {
            return get(kind, "fleet-sortie");
        }

        JsonNode container() {
            return get("Deployment").at("/spec/template/spec/containers/0");
        }

        /** The values of the Secrets that the chart makes, under {@code secret/key}. */
        Map<String, String> secrets() {
            Map<String, String> secrets = new HashMap<>();
            objects.stream()
                    .filter(object -> object.path("kind").asString("").equals("Secret"))
                    .forEach(secret -> secret.get("data")
                            .forEachEntry((key, value) -> secrets.put(
                                    secret.at("/metadata/name").asString() + "/" + key,
                                    new String(Base64.getDecoder().decode(value.asString()), UTF_8))));
            return secrets;
        }

        int loops() {
            return Image.parse(get("ConfigMap").at("/data/application.yaml").asString())
                    .get(0)
                    .at("/sortie/loops")
                    .asInt();
        }

        /** {@code secrets} has the values under {@code secret/key}. */
        Map<String, String> environment(Map<String, String> secrets) {
            Map<String, String> environment = new HashMap<>();
            for (JsonNode variable : container().get("env")) {
                JsonNode source = variable.at("/valueFrom/secretKeyRef");
                if (variable.at("/valueFrom/fieldRef/fieldPath").asString("").equals("status.podIP")) {
                    environment.put(variable.get("name").asString(), "127.0.0.1");
                    continue;
                }
                String value = variable.has("value")
                        ? variable.get("value").asString()
                        : secrets.get(source.get("name").asString() + "/"
                                + source.get("key").asString());
                if (value == null) {
                    assertThat(source.get("optional").asBoolean())
                            .as("%s is optional", source)
                            .isTrue();
                } else {
                    environment.put(variable.get("name").asString(), value);
                }
            }
            return environment;
        }

        void mount(Path root, String volume, String file, String content) throws IOException {
            String folder = container()
                    .get("volumeMounts")
                    .valueStream()
                    .filter(mount -> mount.get("name").asString().equals(volume))
                    .findFirst()
                    .orElseThrow()
                    .get("mountPath")
                    .asString();
            Files.writeString(Files.createDirectories(Path.of(root + folder)).resolve(file), content);
        }

        SortieProcess run(Path root, Map<String, String> environment) throws IOException {
            mount(
                    root,
                    "config",
                    "application.yaml",
                    get("ConfigMap").at("/data/application.yaml").asString());
            return Image.run(root, environment).awaitReady();
        }
    }

    @Test
    void byDefaultOneClosedPodKeepsSqliteOnItsVolume() throws IOException {
        Release release = Release.of("replicaCount=1");
        Map<String, String> secrets = release.secrets();
        String claimOfChart010 = "data-fleet-sortie-0";
        assertThat(release.get("Deployment").findValuesAsString("claimName")).containsExactly(claimOfChart010);
        assertThat(release.get("Deployment").at("/spec/strategy/type").asString())
                .isEqualTo("Recreate");
        assertThat(List.of(
                        release.get("PersistentVolumeClaim", claimOfChart010),
                        release.get("Secret", "fleet-sortie-encryption")))
                .allMatch(kept ->
                        kept.findValuesAsString("helm.sh/resource-policy").equals(List.of("keep")));
        assertThat(release.get("Secret", "fleet-sortie-encryption")
                        .get("immutable")
                        .asBoolean())
                .isTrue();
        assertThat(release.loops()).isEqualTo(1);
        assertThat(release.container()
                        .at("/securityContext/readOnlyRootFilesystem")
                        .asBoolean())
                .isTrue();
        release.mount(root, "data", "marker", "");

        try (SortieProcess sortie = release.run(root, release.environment(secrets))) {
            for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                sortie.client()
                        .get(release.container().get(probe).at("/httpGet/path").asString())
                        .expect(200);
            }
            List<String> chartTest = release.get("Pod", "fleet-sortie-test")
                    .at("/spec/containers/0/command")
                    .valueStream()
                    .map(JsonNode::asString)
                    .toList();
            Tool.run(Map.of("HOST", "127.0.0.1", "PORT", String.valueOf(sortie.port())), chartTest)
                    .succeeded();
            Client viewer = sortie.client().with("Authorization", "Bearer " + secrets.get("fleet-sortie/viewer-token"));
            assertThat(viewer.get("/robots").expect(200).get("items")).isEmpty();
            assertThat(root.resolve("data").toFile().list())
                    .contains("marker", "sortie.db")
                    .doesNotContain("sortie.key");
        }
    }

    @Test
    void withEverythingOnItUsesPostgresAndExistingSecrets() throws IOException {
        Release release = Release.of(EVERYTHING);
        assertThat(release.objects())
                .extracting(object -> object.path("kind").asString(""))
                .doesNotContain("Secret", "PersistentVolumeClaim");
        assertThat(release.loops()).isEqualTo(3);
        assertThat(release.get("Deployment")
                        .at("/spec/template/spec/tolerations")
                        .findValuesAsString("tolerationSeconds"))
                .containsExactly("30", "30");
        assertThat(release.get("Ingress")
                        .at("/metadata/annotations")
                        .get("nginx.ingress.kubernetes.io/proxy-buffering")
                        .asString())
                .isEqualTo("off");
        assertThat(release.get("PrometheusRule").get("spec"))
                .isEqualTo(Image.parse(Files.readString(Path.of("helm/files/alerts.yaml")))
                        .get(0));
        assertThat(release.get("ConfigMap", "fleet-sortie-dashboard")
                        .at("/data/sortie.json")
                        .asString())
                .isEqualTo(Files.readString(Path.of("helm/files/dashboard.json")));

        Map<String, String> secrets = Map.of(
                "tokens/admin-token",
                "a".repeat(20),
                "tokens/viewer-token",
                "v".repeat(20),
                "keys/key",
                "k".repeat(32),
                "doors/token",
                "door-token",
                "doors/key",
                "door-key",
                "db/username",
                Postgres.USER,
                "db/password",
                Postgres.PASSWORD);
        Map<String, String> environment = release.environment(secrets);
        int grpcPort = SortieProcess.freePort();
        environment.replace(
                "SPRING_DATASOURCE_URL",
                StringUtils.substringBefore(Postgres.shared().newDatabase(), "?"));
        environment.replace("SORTIE_GRPC_PORT", String.valueOf(grpcPort));
        TestAuthority authority = new TestAuthority();
        RobotSpec.Tls identity = authority.identity("127.0.0.1");
        release.mount(root, "grpc-tls", "tls.crt", identity.certificate());
        release.mount(root, "grpc-tls", "tls.key", identity.privateKey());

        RecordingServer doors = new RecordingServer();
        environment.replace("SORTIE_SERVICES_WARDDOORS_URL", doors.url());

        try (doors;
                SortieProcess sortie = release.run(root, environment);
                TestRobot robot = new TestRobot()) {
            Client admin = sortie.client().with("Authorization", "Bearer " + secrets.get("tokens/admin-token"));
            admin.awaitState(admin.submit(Client.tree("<HttpRequest service='ward-doors'/>"), ""), "SUCCEEDED");
            assertThat(doors.requests().get(0).headers())
                    .containsEntry("Authorization", List.of("Bearer door-token"))
                    .containsEntry("X-api-key", List.of("door-key"));
            assertThat(admin.get("/services").json().at("/items/0/maxCalls").asInt())
                    .isEqualTo(4);
            admin.json("PUT", "/robots/amr", Map.of("adapter", "grpc", "token", "r".repeat(20)))
                    .expect(201);
            robot.dial("amr", "r".repeat(20), "grpcs://127.0.0.1:" + grpcPort, authority.trust());
            admin.awaitAt("/robots/amr", view -> view.get("link").asString().equals("ONLINE"));
            admin.submit(Client.tree("<Work ms=\"60000\"/>"), "robot=amr");
            assertThat(admin.xml("POST", "/missions", Client.tree("<AlwaysSuccess/>"))
                            .detail())
                    .contains("limit of 1 ");

            JsonNode scrape = release.get("ServiceMonitor").at("/spec/endpoints/0");
            JsonNode source = scrape.at("/authorization/credentials");
            String token = secrets.get(
                    source.get("name").asString() + "/" + source.get("key").asString());
            assertThat(sortie.client()
                            .with("Authorization", "Bearer " + token)
                            .get(scrape.get("path").asString())
                            .text())
                    .contains("sortie_ticks_total");
            assertThat(root.resolve("data")).doesNotExist();
        }
    }

    @Test
    void clusteredPodsAreSpreadGuardedAndFormACluster() throws IOException {
        Release release = Release.of(CLUSTER);
        JsonNode deployment = release.get("Deployment").get("spec");
        JsonNode pods = deployment.get("selector");
        JsonNode policy = release.get("NetworkPolicy").get("spec");
        Map<String, String> environment = release.environment(release.secrets());
        assertThat(deployment.at("/template/spec/affinity/podAntiAffinity").findValue("labelSelector"))
                .isEqualTo(pods);
        assertThat(deployment.get("minReadySeconds").asInt()).isEqualTo(10);
        assertThat(deployment.at("/strategy/rollingUpdate").toString())
                .isEqualTo("{\"maxSurge\":0,\"maxUnavailable\":1}");
        assertThat(release.get("PodDisruptionBudget").at("/spec/selector")).isEqualTo(pods);
        assertThat(policy.at("/ingress/0").findValuesAsString("port")).containsExactly("8080");
        assertThat(policy.at("/ingress/1/from/0/podSelector")).isEqualTo(pods);
        assertThat(policy.at("/ingress/1").findValuesAsString("port"))
                .containsExactly(
                        environment.get("SORTIE_CLUSTER_PORT"), environment.get("SORTIE_CLUSTER_FORWARD_PORT"));
        assertThat(release.get("Service").at("/spec/publishNotReadyAddresses").asBoolean())
                .isFalse();
        assertThat(environment.get("SORTIE_CLUSTER_SEEDS"))
                .isEqualTo(release.get("Service", "fleet-sortie-pods")
                                .at("/metadata/name")
                                .asString() + ":" + environment.get("SORTIE_CLUSTER_PORT"));

        int port = SortieProcess.freePort();
        environment.replace("SPRING_DATASOURCE_URL", Postgres.shared().newDatabase());
        environment.replace("SORTIE_CLUSTER_PORT", String.valueOf(port));
        environment.replace("SORTIE_CLUSTER_FORWARD_PORT", "0");
        environment.replace("SORTIE_CLUSTER_SEEDS", "localhost:" + port);
        try (SortieProcess sortie = release.run(root, environment)) {
            Client admin =
                    sortie.client().with("Authorization", "Bearer " + environment.get("SORTIE_SECURITY_ADMIN_TOKEN"));
            assertThat(admin.metric("sortie_shards")).isEqualTo(MissionStore.SHARDS);
            String monitoring = Files.readString(Path.of("helm/files/dashboard.json"))
                    + Files.readString(Path.of("helm/files/alerts.yaml"));
            assertThat(Pattern.compile("sortie_cluster_\\w+")
                            .matcher(monitoring)
                            .results())
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(admin.metric(name.group())).isNotNegative());
        }
    }

    @Test
    void aSinglePodOnPostgresLeavesADeadNode() {
        JsonNode deployment = Release.of("postgresql.url=jdbc:postgresql://db/sortie")
                .get("Deployment")
                .get("spec");

        assertThat(deployment.get("replicas").asInt()).isOne();
        assertThat(deployment.at("/template/spec/tolerations").valueStream())
                .allSatisfy(toleration -> {
                    assertThat(toleration.get("operator").asString()).isEqualTo("Exists");
                    assertThat(toleration.get("effect").asString()).isEqualTo("NoExecute");
                    assertThat(toleration.get("tolerationSeconds").asInt()).isEqualTo(30);
                })
                .extracting(toleration -> toleration.get("key").asString())
                .containsExactlyInAnyOrder("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready");
        assertThat(deployment.findValues("claimName"))
                .as("volumes that could tie it to a node")
                .isEmpty();
    }

    /** Kubernetes refuses a change to a StatefulSet's claim templates, and to any workload's selector. */
    @ParameterizedTest
    @ValueSource(strings = {"persistence.size=77Gi", "postgresql.url=jdbc:postgresql://db/sortie"})
    void anotherVolumeSizeOrDatabaseChangesNothingImmutable(String values) {
        Release after = Release.of(values);

        assertThat(after.objects())
                .noneMatch(object -> object.path("kind").asString("").equals("StatefulSet"));
        assertThat(after.get("Deployment").at("/spec/selector"))
                .isEqualTo(Release.of("replicaCount=1").get("Deployment").at("/spec/selector"));
        assertThat(after.objects().stream().flatMap(object -> object.findValuesAsString("storage").stream()))
                .isEqualTo(values.startsWith("persistence") ? List.of("77Gi") : List.of());
    }

    @Test
    void takesAnExistingVolumeAndANumberOfLoops() {
        Release release = Release.of("persistence.existingClaim=mine,config.sortie.loops=4");

        assertThat(release.get("Deployment").findValuesAsString("claimName")).containsExactly("mine");
        assertThat(release.objects())
                .noneMatch(object -> object.path("kind").asString("").equals("PersistentVolumeClaim"));
        assertThat(release.loops()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({
        "replicaCount=2, replicaCount",
        "cluster.enabled=true, postgresql.url",
        "persistance.size=1Gi, persistance",
        "ingress.enabled=true, ingress.host",
        "auth.oidc.issuerUri=https://id.example, auth.oidc.audience",
        "postgresql.url=jdbc:postgresql://db/sortie?password=x, url"
    })
    void refusesValuesThatCannotWork(String values, String named) {
        Tool.Result result = Tool.run("helm", "template", "helm", "--set", values);
        assertThat(result.exitCode()).isNotZero();
        assertThat(result.errors()).contains(named);
    }
}
