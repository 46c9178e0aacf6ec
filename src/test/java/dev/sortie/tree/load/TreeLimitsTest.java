package dev.sortie.tree.load;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.run;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.Programs;
import dev.sortie.tree.Sources;
import dev.sortie.tree.TreeLimits;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class TreeLimitsTest {
    private static String each(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining());
    }

    private static String nested(int depth) {
        return file("<Inverter>".repeat(depth - 1) + "<AlwaysSuccess/>" + "</Inverter>".repeat(depth - 1));
    }

    private static String doubling(int levels, String leaf) {
        return file(
                "<SubTree ID='T0'/>",
                each(
                        levels,
                        i -> tree(
                                "T" + i,
                                "<Sequence>" + ("<SubTree ID='T" + (i + 1) + "'/>").repeat(2) + "</Sequence>")),
                tree("T" + levels, leaf));
    }

    private static String leaves(int count, String leaf, String... sections) {
        return file("<Sequence>" + leaf.repeat(count) + "</Sequence>", sections);
    }

    private static Sources files(int count, String text) {
        return new Sources(
                IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> i + ".xml", i -> text)), null, null);
    }

    @TestFactory
    Stream<DynamicTest> refusesWhatIsPastALimit() {
        Map<String, Supplier<Sources>> inputs = new LinkedHashMap<>();
        BiConsumer<String, Supplier<String>> add = (name, xml) -> inputs.put(name, () -> Sources.of(xml.get()));
        add.accept("depth", () -> nested(TreeLimits.MAX_DEPTH + 1));
        add.accept(
                "depth through subtrees",
                () -> file(
                        "<SubTree ID='T0'/>",
                        each(5000, i -> tree("T" + i, "<SubTree ID='T" + (i + 1) + "'/>")),
                        tree("T5000", "<A/>")));
        add.accept("expanded nodes", () -> doubling(80, "<A/>"));
        add.accept("expanded text", () -> doubling(12, "<A text='" + "x".repeat(10_000) + "'/>"));
        add.accept("expanded keys", () -> doubling(14, "<A text='{" + "x".repeat(990) + "}'/>"));
        add.accept("elements", () -> leaves(TreeLimits.MAX_ELEMENTS, "<A/>"));
        add.accept("attributes", () -> leaves(600, "<A" + each(900, i -> " a" + i + "=''") + "/>"));
        add.accept("name", () -> file("<" + "A".repeat(TreeLimits.MAX_NAME_LENGTH + 1) + "/>"));
        add.accept(
                "declared ports",
                () -> file(
                        "<A/>",
                        palette("<Action ID='A'>" + each(201, i -> "<input_port name='p" + i + "'/>") + "</Action>")));
        add.accept(
                "defaults",
                () -> leaves(
                        100_000,
                        "<A/>",
                        palette("<Action ID='A'>" + each(200, i -> "<input_port name='p" + i + "' default='1'/>")
                                + "</Action>")));
        add.accept("includes", () -> file("<A/>", "<include path='x'/>".repeat(TreeLimits.MAX_INCLUDES + 1)));
        add.accept("characters", () -> " ".repeat(TreeLimits.MAX_CHARACTERS + 1));
        inputs.put("files", () -> files(TreeLimits.MAX_FILES + 1, root()));
        inputs.put("elements of all files", () -> files(30, leaves(10_000, "<A/>")));
        return inputs.entrySet().stream()
                .map(input -> DynamicTest.dynamicTest(input.getKey(), () -> {
                    Programs.Checked checked = check(input.getValue().get());
                    assertThat(checked.valid()).isFalse();
                    assertThat(checked.diagnostics().get(0).code()).isEqualTo("limit");
                }));
    }

    @Test
    void refusesNamesThatMultiplyOrGrowThroughSubtrees() {
        String script = "<Script code='x := 0" + each(100, i -> "; x += a" + i) + "'/>";
        assertThatThrownBy(() -> check(doubling(11, script)).require())
                .hasMessageContaining("limit of " + TreeLimits.MAX_ENTRIES + " entries");
        String field = "." + "x".repeat(900);
        String xml = file("<SubTree ID='A' a='{a" + field + "}'/>", tree("A", "<Sleep msec='{a" + field + "}'/>"));
        assertThatThrownBy(() -> check(xml).require()).hasMessageContaining("longer than the limit");
    }

    @Test
    void runsATreeOfTheGreatestDepth() {
        assertThat(run(nested(TreeLimits.MAX_DEPTH), "{}").status()).isEqualTo("FAILURE");
    }

    @Test
    void namesACycleOfSubtrees() {
        assertThatThrownBy(() -> check(file("<SubTree ID='A'/>", tree("A", "<SubTree ID='Main'/>")))
                        .require())
                .hasMessageContaining("Main > A > Main");
    }
}
