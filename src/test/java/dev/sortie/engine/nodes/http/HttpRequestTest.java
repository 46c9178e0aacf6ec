package dev.sortie.engine.nodes.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.archive.Recipes;
import dev.sortie.engine.FixedResult;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.Status;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.model.Capabilities;
import dev.sortie.request.JsonBody;
import dev.sortie.request.SimulationRequest;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.testing.Client;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the node makes of its ports, and whose name it is. */
class HttpRequestTest {
    private static Programs.Checked load(String nodes, Target target) {
        return ConformanceCase.PROGRAMS.check(Sources.of(Client.tree(nodes)), target);
    }

    private static SimulationResult simulate(String ports, Object value) {
        Scenario scenario = JsonBody.bind(
                        new HashMap<>(Map.of("blackboard", Map.of("v", value))), SimulationRequest.class)
                .scenario();
        return new Simulator(ConformanceCase.PROGRAMS, Simulator.BUDGET)
                .run(Sources.of(Client.tree("<HttpRequest service='wms' " + ports + "/>")), scenario);
    }

    private static void assertNotSent(String ports, Object value, String reason) {
        SimulationResult result = simulate(ports, value);
        assertThat(result.commands()).isEmpty();
        assertThat(result.toString()).contains("not sent", reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /p/{v}        | A-1.2~_       | /p/A-1.2~_
            /p/{v}        | //host/x      | /p/%2F%2Fhost%2Fx
            /p/{v}.json   | ä@x;y         | /p/%C3%A4%40x%3By.json
            p/{v}?to={v}  | a&b=c         | /p/a%26b%3Dc?to=a%26b%3Dc
            /p?to={v}     | ../x          | /p?to=..%2Fx
            /a%20b c/{v}  | 50%           | /a%20b%20c/50%25
            /p/{v}        | a..b          | /p/a..b
            {v}           | /p/7:move     | /p/7:move
            {v}           | @host/x?y#z   | /%40host/x%3Fy%23z
            {v}           | /{v}          | /%7Bv%7D
            """)
    void valuesAreEncoded(String path, String value, String sent) {
        assertThat(simulate("path='" + path + "'", value).commands().get(0).inputs())
                .containsEntry("path", sent);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "..",
                ".",
                "../admin",
                "x/../../y",
                "..\\admin",
                "%2e%2E",
                "%252e%252e%252fx",
                "..;x",
                "..\0",
                "..?"
            })
    void noValueLeadsOutOfTheUrl(String value) {
        assertNotSent("path='/p/{v}/x'", value, "could lead out");
        assertNotSent("path='{v}'", value, "could lead out");
    }

    @Test
    void refusesWhatWouldChangeTheRequestsShape() {
        assertNotSent("path='/p/.{v}'", ".", "could lead out");
        assertNotSent("path='{v}'", "//host/x", "two slashes");
        assertNotSent("path='{v}'", "http://host/x", "two slashes");
        assertNotSent("method='DELETE' path='/p/{v}'", "", "is empty");
        assertNotSent("path='/p/{v}'", List.of(1), "not text or a number");
        assertNotSent("path='/p/{other}'", 1, "'other' is not set");
        assertNotSent("path='/p/{v}'", "ä".repeat(2000), "limit of 8000");
        assertNotSent("headers='json:{\"X-A\": \"{v}\"}'", "1\r\nX-B: 2", "line break");
        assertNotSent("headers='{v}'", Map.of("X-A: 1\r\nX-B", 2), "no name for a header");
        assertNotSent("method='{v}'", "GET /x", "is not one of");
        assertThat(simulate("path='/p/{v}'", "a\r\nb").commands().get(0).inputs())
                .containsEntry("path", "/p/a%0D%0Ab");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            path='/x'                                       | needs the port 'service'
            servce='wms'                                    | Did you mean 'service'?
            service='wms' path='/a/../b'                    | could lead out
            service='wms' path='http://host/x'              | two slashes
            service='wms' path='{a}/{b}'                    | Begin it with a slash
            service='wms' path='/a/{b'                      | names no entry
            service='wms' method='FETCH'                    | is not one of
            service='wms' body='{order}'                    | GET has no body
            service='wms' method='POST' body='to={floor}'   | cannot hold entries
            service='wms' headers='X-A: 1'                  | takes an object
            service='wms' headers='json:{"Host": "x"}'      | cannot be set
            service='wms' timeout_ms='600001'               | over the limit
            """)
    void faultyPortsAreFoundWhenLoading(String ports, String message) {
        Programs.Checked checked = load("<HttpRequest " + ports + "/>", Target.VALIDATION);
        assertThat(checked.valid()).isFalse();
        assertThat(checked.diagnostics()).anyMatch(found -> found.message().contains(message));
    }

    @Test
    void takesBlankPortsAndWarnsOfAnEntryThatNobodyWrites() {
        assertThat(load(
                                "<HttpRequest service='wms' method='' path='' query='' headers='' body='' timeout_ms=''/>",
                                Target.NO_ROBOT)
                        .diagnostics())
                .isEmpty();
        assertThat(load("<HttpRequest service='wms' path='/p/{id}'/>", Target.NO_ROBOT)
                        .diagnostics())
                .extracting(Diagnostic::code)
                .containsExactly("never-written");
    }

    @Test
    void aRobotsLeafOfTheSameNameGoesFirst() {
        Target offers = new Target(
                Target.Mode.REAL_ROBOT, Map.of("HttpRequest", NodeModel.of("HttpRequest", NodeKind.ACTION, "")));
        Target unheard = new Target(Target.Mode.UNHEARD_ROBOT, Map.of());
        assertThat(load("<HttpRequest service='wms'/>", offers).require().robotLeaves())
                .containsKey("HttpRequest");
        assertThat(load("<HttpRequest url='x' method='POST'/>", unheard)
                        .require()
                        .robotLeaves())
                .containsKey("HttpRequest");
        assertThat(HttpRequest.isIn(
                        load("<HttpRequest service='wms'/>", unheard).require()))
                .isTrue();
    }

    @Test
    void aPlugInsNodeOfTheSameNameGoesFirst() {
        NodeType plugin = NodeType.of(
                NodeModel.of("HttpRequest", NodeKind.ACTION, ""), context -> new FixedResult(context, Status.SUCCESS));
        Programs programs = new Programs(new NodeTypes(
                Stream.concat(BuiltInNodes.all().stream(), Stream.of(plugin)).toList(), Map.of()));
        assertThat(programs.check(Sources.of(Client.tree("<HttpRequest/>")), Target.NO_ROBOT)
                        .require()
                        .node(1))
                .isInstanceOf(FixedResult.class);
    }

    @Test
    void inAMissionOfTheFirstReleaseItIsStillTheRobotsLeaf() {
        Sources sources = Sources.of(Client.tree("<HttpRequest service='wms'/>"));
        Recipes.Body stored =
                new Recipes.Body(sources.files(), null, null, Capabilities.of(false, null), Map.of(), null);
        assertThat(new Recipes(ConformanceCase.PROGRAMS, null, Set.of())
                        .check(stored, sources)
                        .require()
                        .robotLeaves())
                .containsKey("HttpRequest");
    }
}
