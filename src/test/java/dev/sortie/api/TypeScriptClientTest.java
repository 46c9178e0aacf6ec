package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import dev.sortie.testing.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** A client that is generated from the description compiles strictly, passes the linter and runs a mission. */
class TypeScriptClientTest {
    private static final Path CLIENT = Path.of("deploy/typescript-client");

    @Test
    void aGeneratedClientRunsAMission() {
        Assumptions.assumeTrue(Files.isDirectory(CLIENT.resolve("node_modules")), "run npm ci in " + CLIENT);
        Client api = Service.shared().client();
        api.json("PUT", "/robots/typescript", Map.of("adapter", "sim")).expect(201);
        String base = api.base();
        npm("generate", base + "/openapi");
        npm("build");

        assertThat(npm("start", base, "typescript").lines())
                .containsExactly(
                        "Answered: Is the way clear?",
                        "Ended: SUCCEEDED",
                        "Logged: AskOperator SUCCEEDED",
                        "Logged: ScanArea SUCCEEDED");
    }

    private static String npm(String script, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of("npm", "--prefix", CLIENT.toString(), "run", "--silent", script, "--"));
        command.addAll(List.of(arguments));
        return Tool.run(Map.of(), command).succeeded();
    }
}
