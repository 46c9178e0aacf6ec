package dev.sortie.engine.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.NodeType;
import dev.sortie.engine.nodes.nav2.Nav2Nodes;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.tree.Guard;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeDocsTest {
    private static final Path NODES = Path.of("docs/nodes.md");
    private static final Pattern EXAMPLE = Pattern.compile("```xml\n(.*?)```", Pattern.DOTALL);

    @Test
    void everyBuiltInNodeHasARowWithItsPortsAndTheirDefaults() throws IOException {
        List<String[]> rows = Files.readAllLines(NODES).stream()
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("\\|"))
                .toList();
        List<NodeType> types = new ArrayList<>(BuiltInNodes.all());
        types.removeAll(Nav2Nodes.TYPES);
        for (NodeType type : types) {
            NodeModel model = type.model();
            List<String> portCells = rows.stream()
                    .filter(row -> row[1].contains("`" + model.id() + "`"))
                    .map(row -> row[2])
                    .toList();
            assertThat(portCells).as("rows of %s", model.id()).hasSize(1);
            for (PortModel port : model.ports()) {
                String note = port.fallback() != null
                        ? " (" + port.fallback() + ")"
                        : port.direction().reads() ? "" : " *out*";
                assertThat(portCells.get(0)).as(model.id()).contains("`" + port.name() + "`" + note);
            }
        }
    }

    @Test
    void everyGuardIsNamed() throws IOException {
        assertThat(Files.readString(NODES))
                .contains(Stream.of(Guard.values())
                        .map(guard -> "`" + guard.attribute() + "`")
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/nodes.md", "docs/scripts.md"})
    void everyExampleLoads(String page) throws IOException {
        assertThat(EXAMPLE.matcher(Files.readString(Path.of(page))).results().map(example -> example.group(1)))
                .isNotEmpty()
                .allSatisfy(xml -> assertThat(ConformanceCase.PROGRAMS
                                .check(Sources.of(xml), Target.VALIDATION)
                                .valid())
                        .isTrue());
    }
}
