package dev.sortie.cli;

import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.engine.Decorator;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.robot.RobotSpec;
import dev.sortie.testing.TestAuthority;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class CliTest {
    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int sortie(Object... args) {
        return Commands.run(out, err, args);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void theExampleTreesHaveNoFindings() {
        assertThat(sortie("validate", "--strict", "trees")).as(out.toString()).isZero();
    }

    @Test
    void strictValidationFailsOnPalettesThatConflict() throws IOException {
        write("main.xml", file("<Clear/>"));
        Path first = write("a.xml", root(palette("<Condition ID='Clear' script='robot.gap > 1'/>")));
        Path second = write("b.xml", root(palette("<Condition ID='Clear' script='robot.gap > 2'/>")));
        assertThat(sortie("validate", "--strict", folder)).isEqualTo(1);
        assertThat(out.toString()).contains(first + ":1 counts", second + ":1 is ignored", "0 errors, 1 warning");
    }

    @Test
    void aMissingIncludeIsNotBlamedOnSendingOrTheLibrary() throws IOException {
        assertThat(sortie("validate", write("main.xml", file("<AlwaysSuccess/>", "<include path='gone.xml'/>"))))
                .isEqualTo(1);
        assertThat(out.toString()).contains("gone.xml", "was not found").doesNotContain("sent", "library");
    }

    @Test
    void validatesEachFileOfAFolderWithItsSiblings() throws IOException {
        write("main.xml", file("<SubTree ID='Dock' bay='7'/>"));
        write("parts/dock.xml", root(tree("Dock", "<Go to='{bay}'/>")));
        write("palette.xml", root(palette("<Action ID='Go'><input_port name='to'/></Action>")));
        write("package.xml", "<package/>");
        write(".backup/old.xml", file("<Sleep/>"));
        assertThat(sortie("validate", "--strict", folder)).isZero();
        Path broken = write("other.xml", file("\n<Sleep/>"));
        assertThat(sortie("validate", folder)).isEqualTo(1);
        assertThat(out.toString().lines())
                .containsExactly(
                        "3 files, 0 errors, 0 warnings",
                        broken + ":2: error: 'Sleep' needs the port 'msec'. [missing-port]",
                        "4 files, 1 error, 0 warnings");
    }

    @Test
    void warningsFailOnlyWhenStrict() throws IOException {
        Path tree = write("main.xml", file("<Unknown/>"));
        assertThat(sortie("validate", tree)).isZero();
        assertThat(sortie("validate", "--strict", tree)).isEqualTo(1);
    }

    @Test
    void followsIncludesAndTakesConstants() throws IOException {
        write("parts/dock.xml", root(tree("Dock", "<Script code='mode := FAST'/>")));
        Path main = write(
                "a/main.xml", file("<SubTree ID='Dock' _autoremap='true'/>", "<include path='../parts/dock.xml'/>"));
        assertThat(sortie("validate", "--strict", "--constant", "FAST=2", main))
                .as(out.toString())
                .isZero();
        assertThat(sortie("simulate", "--constant", "FAST=2", main)).isZero();
        assertThat(out.toString()).contains("\"mode\" : 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            0 | {'actions': {'Go': [{'ms': 20}]}}                   | ""
            1 | {'actions': {'Go': [{'status': 'FAILURE'}]}}        | main.xml:1: The tree returned FAILURE
            3 | {'maxTicks': 2, 'actions': {'Go': [{'ms': 999}]}}   | ""
            2 | {'maxTick': 2}                                      | Did you mean 'maxTicks'?
            2 | {'tickPeriodMs': 0}                                 | 'tickPeriodMs' must be greater
            2 | {'actions': {'Go': []}}                             | 'actions[Go]' must not be empty
            2 | {'blackboard': {'robot.x': 1}}                      | stands for telemetry
            2 | {'actions':                                         | scenario.json:1:
            2 | null                                                | must be an object
            """)
    void simulatesAScenario(int exitCode, String scenario, String message) throws IOException {
        assertThat(sortie(
                        "simulate",
                        write("main.xml", file("<Go/>")),
                        "--scenario",
                        write("scenario.json", scenario.replace('\'', '"'))))
                .isEqualTo(exitCode);
        assertThat(err.toString()).contains(message);
    }

    public static final class Twice implements NodeType {
        @Override
        public NodeModel model() {
            return NodeModel.of("Twice", NodeKind.DECORATOR, "");
        }

        @Override
        public Node create(NodeContext context) {
            return new Decorator(context) {
                @Override
                protected int tick(TreeState state) {
                    tickChild(state);
                    return tickChild(state);
                }
            };
        }
    }

    @Test
    void takesNodeTypesFromPlugIns() throws IOException {
        Path main = write("main.xml", file("<Twice><Go/></Twice>"));
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("twice.jar")))) {
            jar.putNextEntry(new JarEntry("META-INF/services/" + NodeType.class.getName()));
            jar.write(Twice.class.getName().getBytes(UTF_8));
        }
        assertThat(sortie("validate", main)).isEqualTo(1);
        assertThat(sortie("simulate", main, "--plugins", folder)).isZero();
        assertThat(out.toString()).contains("\"starts\" : 2");
        assertThat(sortie("validate", main, "--plugins", folder.resolve("none")))
                .isEqualTo(2);
    }

    @Test
    void saysWhatIsWrongWithTheArguments() {
        assertThat(sortie("validate", folder.resolve("none.xml"))).isEqualTo(2);
        assertThat(sortie("validate", folder)).isEqualTo(2);
        assertThat(sortie("validat")).isEqualTo(2);
        assertThat(err.toString())
                .contains("none.xml: no such file", "holds no tree file", "Did you mean: sortie validate");
        assertThat(sortie("simulate", "--help")).isZero();
        assertThat(out.toString()).contains("--scenario");
    }

    @Test
    void exploresATreeAndSavesTheScenarioThatBreaksARule() throws IOException {
        Path tree = write("carry.xml", file("<Sequence><Pick/><DriveTo/><Drop/></Sequence>"));
        Path rules =
                write("rules.json", "{\"rules\": [{\"name\": \"r\", \"atEnd\": \"!succeeded.Pick || started.Drop\"}]}");
        Path saved = folder.resolve("fault.json");
        assertThat(sortie("explore", tree, "--rules", rules, "--save", saved)).isEqualTo(1);
        assertThat(sortie("simulate", "--scenario", saved)).isEqualTo(1);
        assertThat(err.toString())
                .contains("The rule 'r' is broken at tick 2", "carry.xml:1: The tree returned FAILURE: DriveTo");
        assertThat(sortie("explore", tree)).isZero();
        assertThat(sortie("explore", tree, "--strict")).isEqualTo(1);
        assertThat(sortie("explore", tree, "--rules", write("few.json", "{\"maxStates\": 1}")))
                .isEqualTo(3);
        assertThat(sortie("explore", tree, "--rules", write("bad.json", "{\"rules\": [{\"name\": \"r\"}]}")))
                .isEqualTo(2);
    }

    @Test
    void aRefusalNamesNoFileIfNoneWasGiven() throws IOException {
        List<String> ports = IntStream.range(0, 13).mapToObj(i -> "p" + i).toList();
        Path tree = write(
                "wide.xml",
                file(
                        "<Sequence><Scan" + each(ports, " %1$s='{%1$s}'") + "/>"
                                + each(ports, "<ScriptCondition code='%s'/>") + "</Sequence>",
                        palette("<Action ID='Scan'>" + each(ports, "<output_port name='%s' type='bool'/>")
                                + "</Action>")));

        assertThat(sortie("explore", tree)).isEqualTo(Cli.UNUSABLE);
        assertThat(err.toString()).startsWith("The outputs of 'Scan' have more than the limit");
    }

    private static String each(List<String> names, String format) {
        return names.stream().map(format::formatted).collect(Collectors.joining());
    }

    @Test
    void theDeliveryExampleKeepsItsRules() {
        assertThat(sortie("explore", "trees/delivery.xml", "--rules", "trees/delivery.rules.json", "--strict"))
                .as(err.toString())
                .isZero();
    }

    @Test
    void theMonitorSendsItsTokenOnlyToAServiceThatItTrusts() throws IOException {
        TestAuthority authority = new TestAuthority();
        List<String> tokens = new CopyOnWriteArrayList<>();
        RobotSpec.Tls identity = authority.identity("127.0.0.1");
        SslContext tls = Certificates.build(
                Certificates.server(new RobotSpec.Tls(null, identity.certificate(), identity.privateKey())));
        DisposableServer service = HttpServer.create()
                .host("127.0.0.1")
                .secure(spec -> spec.sslContext(tls))
                .handle((request, response) -> {
                    tokens.add(request.requestHeaders().get("Authorization"));
                    return response.status(403)
                            .header("Content-Type", "application/problem+json")
                            .sendString(Mono.just("{\"detail\": \"Not yours.\"}"));
                })
                .bindNow();
        String url = "https://127.0.0.1:" + service.port();
        try {
            assertThat(sortie("monitor", url, "m", "--token", "first")).isEqualTo(Cli.UNUSABLE);
            assertThat(sortie(
                            "monitor",
                            url.replace("https://", ""),
                            "m",
                            "--token",
                            "plain",
                            "--ca-certificate",
                            write("ca.pem", identity.caCertificate())))
                    .isEqualTo(Cli.UNUSABLE);
            assertThat(sortie(
                            "monitor",
                            url,
                            "m",
                            "--token",
                            "second",
                            "--ca-certificate",
                            write("ca.pem", identity.caCertificate())))
                    .isEqualTo(Cli.UNUSABLE);
        } finally {
            service.disposeNow();
        }

        assertThat(tokens).containsExactly("Bearer second");
        assertThat(err.toString())
                .contains(
                        "No mission could be read",
                        "needs a URL that begins with https://",
                        "The service answers 403: Not yours.",
                        "SORTIE_TOKEN");
    }
}
