package dev.sortie.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.script.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;

/** The options that give a command the node types and constants that the service is configured with. */
final class CatalogOptions {
    @CommandLine.Option(
            names = "--constant",
            paramLabel = "NAME=VALUE",
            description = "A named constant for scripts and ports.")
    Map<String, String> constants = new LinkedHashMap<>();

    Programs programs() {
        Map<String, Object> values = new HashMap<>();
        constants.forEach((name, text) -> values.put(name, requireNonNullElse(Values.parseNumber(text), text)));
        return new Programs(new NodeTypes(BuiltInNodes.all(), values));
    }
}
