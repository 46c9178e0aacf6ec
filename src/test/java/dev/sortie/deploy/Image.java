package dev.sortie.deploy;

import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the packaged jar as the Dockerfile would, with a folder standing for the container's file system. */
final class Image {
    private static final JsonMapper JSON = new JsonMapper();

    private Image() {}

    /** The documents of a YAML text. */
    static List<JsonNode> parse(String yaml) {
        List<JsonNode> documents = new ArrayList<>();
        new Yaml().loadAll(yaml).forEach(document -> documents.add(JSON.valueToTree(document)));
        return documents;
    }

    static SortieProcess run(Path root, Map<String, String> variables) throws IOException {
        Map<String, String> environment = new HashMap<>();
        Pattern.compile("(?m)^ENV (\\w+)=\"?(.*?)\"?$")
                .matcher(dockerfile())
                .results()
                .forEach(line -> environment.put(line.group(1), line.group(2)));
        environment.putAll(variables);
        environment.replaceAll((name, value) -> value.replaceFirst("^(file:)?/", "$1" + root + "/"));
        return new SortieProcess(
                root, SortieProcess.freePort(), List.of("-XX:TieredStopAtLevel=1", "-Xmx256m", "-Xmn16m"), environment);
    }

    static boolean isHealthy(int port) throws IOException {
        String command = Pattern.compile("HEALTHCHECK .* CMD (.*)")
                .matcher(dockerfile())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        return Tool.run(Map.of("SERVER_PORT", String.valueOf(port)), List.of(JSON.readValue(command, String[].class)))
                        .exitCode()
                == 0;
    }

    private static String dockerfile() throws IOException {
        return Files.readString(Path.of("Dockerfile")).replace("\\\n", "");
    }
}
