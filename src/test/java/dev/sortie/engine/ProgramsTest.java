package dev.sortie.engine;

import static dev.sortie.tree.Trees.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgramsTest {
    private final Programs programs = Programs.forCommand(new NodeTypes(BuiltInNodes.all(), Map.of()));

    private Program load(String text) {
        return programs.check(Sources.of(text), Target.VALIDATION).require();
    }

    private static String sleep(int ms) {
        return file("<Sleep msec='" + ms + "'/>");
    }

    @Test
    void aCommandRemembersOnlyItsLastFewTrees() {
        Program first = load(sleep(0));
        assertThat(load(sleep(1))).isNotSameAs(first);
        assertThat(load(sleep(0))).isSameAs(first);

        IntStream.range(2, 10).forEach(ms -> load(sleep(ms)));
        assertThat(load(sleep(0))).isNotSameAs(first);
    }

    @Test
    void aCommandDoesNotHoldOnToALargeTree() {
        String large = sleep(0) + " ".repeat((int) MemoryBudget.CACHE_BYTES / 4);
        assertThat(load(large)).isNotSameAs(load(large));
    }
}
