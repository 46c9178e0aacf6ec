package dev.sortie.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginIT {
    @TempDir
    Path folder;

    @Test
    void theJarTakesANodeAndAnAdapterFromAPlugInAndTreesFromAFolder() throws IOException {
        Path jar = plugInJar();
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-cf",
                                jar.toString(),
                                "-C",
                                "target/test-classes",
                                "com/example/plugin",
                                "-C",
                                "src/test/resources/example-plugin",
                                "META-INF"))
                .isZero();
        assertThePlugInWorks();
    }

    /**
     * The kept jar is {@code com.example.plugin} as of commit 5d3c44d, built against that commit's {@code sortie.jar}
     * with the commands in docs/plugins.md. It stands for plug-ins that users already have, so it is never rebuilt.
     */
    @Test
    void aPlugInCompiledAgainstTheFirstReleaseStillWorks() throws IOException {
        Files.copy(Path.of("src/test/resources/plugin-api/example-0.1.0.jar"), plugInJar());
        assertThePlugInWorks();
    }

    private Path plugInJar() throws IOException {
        return Files.createDirectory(folder.resolve("plugins")).resolve("example.jar");
    }

    private void assertThePlugInWorks() throws IOException {
        Path library = Files.createDirectories(folder.resolve("library/site"));
        Files.writeString(
                library.resolve("greet.xml"),
                Client.tree(
                        "<Sequence><WithinDistance x='3' y='4' radius='REACH'/><Echo text='hello' heard='{heard}'/></Sequence>"));
        Files.writeString(library.resolve("broken.xml"), Client.tree("<Inverter/>"));
        Files.writeString(library.resolve("package.xml"), "<package/>");

        try (SortieProcess sortie = SortieProcess.start(
                folder,
                "--sortie.library-dirs=library",
                "--sortie.constants.REACH=5",
                "--sortie.robots.parrot.adapter=echo")) {
            Client api = sortie.client();
            String id = api.json("POST", "/missions", Map.of("treeName", "greet", "robot", "parrot"))
                    .expect(201)
                    .get("id")
                    .asString();
            assertThat(api.awaitState(id, "SUCCEEDED").at("/blackboard/heard").asString())
                    .isEqualTo("hello");
            api.awaitState(api.submit(Client.tree("<WithinDistance x='3' y='4'/>"), ""), "FAILED");
            assertThat(api.get("/trees").json().findValuesAsString("name")).containsExactly("greet");
            assertThat(sortie.log()).contains("site/broken.xml:1: 'Inverter' takes exactly 1 child");
        }
    }
}
