package dev.sortie.cli;

import dev.sortie.engine.NodeType;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.plugin.Plugins;
import dev.sortie.script.Values;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The options that give a command the node types and constants that the service is configured with. */
final class CatalogOptions {
    @CommandLine.Option(
            names = "--constant",
            paramLabel = "NAME=VALUE",
            description = "A named constant for scripts and ports.")
    Map<String, String> constants = new LinkedHashMap<>();

    @CommandLine.Option(names = "--plugins", paramLabel = "DIR", description = "A folder of jars that add node types.")
    @Nullable
    Path plugins;

    Programs programs() {
        List<NodeType> types = new ArrayList<>(BuiltInNodes.all());
        if (plugins != null && !Files.isDirectory(plugins)) {
            throw new UnusableInput(plugins + ": no such folder");
        }
        try {
            if (plugins != null) {
                types.addAll(Plugins.services(NodeType.class, Plugins.load(plugins)));
            }
            return Programs.forCommand(new NodeTypes(types, Values.ofSettings(constants)));
        } catch (ServiceConfigurationError | IllegalArgumentException e) {
            throw UnusableInput.in(plugins, e);
        }
    }
}
