package dev.sortie.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.request.SimulationRequest;
import dev.sortie.script.Values;
import dev.sortie.tree.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One line of a conformance file: a simulation request, and the answer that BehaviorTree.CPP or the manual gives. */
public record ConformanceCase(
        String name, JsonNode request, @Nullable JsonNode expect) {
    public static final JsonMapper JSON = JsonMapper.shared();
    public static final Programs PROGRAMS = new Programs(new NodeTypes(BuiltInNodes.all(), Map.of()));

    private static final List<String> FILES = List.of("core", "guards", "subtrees", "scripts", "own", "nav2-nodes");

    public static Stream<ConformanceCase> all() {
        return FILES.stream().flatMap(file -> read("/conformance/" + file + ".jsonl"));
    }

    public static Stream<ConformanceCase> read(String resource) {
        try (InputStream lines = ConformanceCase.class.getResourceAsStream(resource)) {
            return new String(lines.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> JSON.readValue(line, ConformanceCase.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Sources sources() {
        return Sources.of(request.get("tree").asString());
    }

    public Scenario scenario(boolean skipUnchanged) {
        ObjectNode copy = (ObjectNode) request.deepCopy();
        return JSON.treeToValue(copy.put("skipUnchanged", skipUnchanged), SimulationRequest.class)
                .scenario();
    }

    public void verify(SimulationResult result) {
        JsonNode actual = JSON.valueToTree(result);
        if (expect.has("commands")) {
            assertThat(commands(actual)).as(name).isEqualTo(commands(expect));
            List<JsonNode> starts = starts(actual);
            for (int i = 0; i < starts.size(); i++) {
                for (Map.Entry<String, JsonNode> input :
                        starts(expect).get(i).path("inputs").properties()) {
                    assertThat(plain(starts.get(i).path("inputs").path(input.getKey())))
                            .as(name)
                            .isEqualTo(plain(input.getValue()));
                }
            }
        }
        for (String field : List.of("status", "ticks", "blackboard")) {
            if (expect.has(field)) {
                assertThat(plain(actual.get(field)))
                        .as("%s: %s, %s", name, field, result.error())
                        .isEqualTo(plain(expect.get(field)));
            }
        }
        expect.path("errorNames")
                .forEach(word -> assertThat(result.error().message()).contains(word.asString()));
    }

    private static List<JsonNode> starts(JsonNode run) {
        return run.get("commands")
                .valueStream()
                .filter(command -> command.has("start"))
                .toList();
    }

    /** Within a tick, starts are ordered and halts are not. */
    private static List<String> commands(JsonNode run) {
        Stream<String> halts = run.get("commands")
                .valueStream()
                .filter(command -> command.has("halt"))
                .map(command -> command.get("tick") + " halt " + command.get("halt"))
                .sorted();
        return Stream.concat(starts(run).stream().map(start -> start.get("tick") + " " + start.get("start")), halts)
                .toList();
    }

    /** The library has no booleans, and an untyped port may carry a number as text. */
    private static Object plain(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .collect(Collectors.toMap(Map.Entry::getKey, field -> plain(field.getValue())));
        }
        double number = value.isMissingNode() ? Double.NaN : Values.number(JSON.treeToValue(value, Object.class));
        return Double.isNaN(number) ? value.toString() : String.format(Locale.ROOT, "%.9e", number + 0.0);
    }
}
