package dev.sortie.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The classes that plug-ins are compiled against keep every public and protected member of release 0.1.0. The kept file
 * is what {@code javap -protected} printed for them and their public nested classes at commit 5d3c44d, without the
 * "Compiled from" lines. Members may be added to the classes, but nothing is ever removed from the file.
 */
class PluginApiTest {
    private static final Path SIGNATURES = Path.of("src/test/resources/plugin-api/signatures-0.1.0.txt");
    private static final Pattern CLASS = Pattern.compile(
            "^(?<declaration>[a-z ]*(?:class|interface) (?<name>[\\w.$]+)).*\\R(?<members>(?:  .*\\R)*)",
            Pattern.MULTILINE);

    static Stream<Arguments> frozenClasses() throws IOException {
        Matcher found = CLASS.matcher(Files.readString(SIGNATURES));
        Stream.Builder<Arguments> classes = Stream.builder();
        while (found.find()) {
            classes.add(Arguments.of(
                    found.group("name"),
                    found.group("declaration"),
                    found.group("members").lines().toList()));
        }
        return classes.build();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("frozenClasses")
    void aFrozenClassKeepsItsMembers(String name, String declaration, List<String> members) {
        URL classFile = getClass().getResource("/" + name.replace('.', '/') + ".class");
        assertThat(classFile).as(name).isNotNull();

        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        ToolProvider.findFirst("javap").orElseThrow().run(writer, writer, "-protected", classFile.toString());

        assertThat(output.toString().lines())
                .anyMatch(line -> line.startsWith(declaration))
                .containsAll(members);
    }
}
