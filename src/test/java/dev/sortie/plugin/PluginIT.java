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
        Path jar = Files.createDirectory(folder.resolve("plugins")).resolve("example.jar");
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
