package dev.sortie.tree.load;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectTest {
    private static final String CALLER = "<SubTree ID='Dock'/>";

    private static String dock(String leaf) {
        return root(tree("Dock", "<Action ID='" + leaf + "'/>"));
    }

    private static Set<String> leaves(String mainFile, Map<String, String> files) {
        return check(new Sources(files, mainFile, null)).require().robotLeaves().keySet();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "path='parts/dock.xml'",
                "path='./parts/../parts/dock.xml'",
                "path='parts\\dock.xml'",
                "path='/home/ann/ws/dock.xml'",
                "ros_pkg='docking' path='trees/dock.xml'"
            })
    void anIncludeFindsASentFile(String attributes) {
        String main = file(CALLER, "<include " + attributes + "/>");
        assertThat(leaves("main.xml", Map.of("main.xml", main, "parts/dock.xml", dock("A"))))
                .containsExactly("A");
        assertThat(leaves("main.xml", Map.of("main.xml", main, "dock.xml", dock("A"))))
                .containsExactly("A");
    }

    @Test
    void anIncludeNeverReadsTheDisk(@TempDir Path folder) throws IOException {
        Path onDisk = Files.writeString(folder.resolve("dock.xml"), dock("A"));
        assertThat(findings(check(file(CALLER, "\n<include path='" + onDisk + "'/>"))))
                .containsExactly("unknown-tree tree.xml:1", "include tree.xml:2");
    }

    @Test
    void includesMayNotFormACycle() {
        Map<String, String> files = Map.of(
                "a.xml",
                file("<AlwaysSuccess/>", "<include path='b.xml'/>"),
                "b.xml",
                root("\n<include path='a.xml'/>"));
        Programs.Checked checked = check(new Sources(files, "a.xml", null));
        assertThat(checked.valid()).isFalse();
        assertThat(findings(checked)).containsExactly("cycle b.xml:2");
    }

    @Test
    void aProjectFileListsTheTreesAndDeclaresTheLeaves() {
        Map<String, String> files = Map.of(
                "p.btproj",
                        root("<include path='main.xml'/><include path='dock.xml'/>", palette("<Condition ID='Near'/>")),
                "main.xml", root(tree("Top", CALLER)),
                "dock.xml", root(tree("Dock", "<Near/>")),
                "package.xml", "<package><name>docking</name></package>");
        for (String mainFile : Arrays.asList("p.btproj", null)) {
            Program program = check(new Sources(files, mainFile, null)).require();
            assertThat(program.name()).isEqualTo("Top");
            assertThat(program.robotLeaves()).containsExactly(Map.entry("Near", NodeKind.CONDITION));
        }
    }

    @Test
    void theNearestOfSeveralTreesWithOneIdIsTaken() {
        String own = file(CALLER, "<include path='a.xml'/>", tree("Dock", "<Action ID='Own'/>"));
        assertThat(leaves("m.xml", Map.of("m.xml", own, "a.xml", dock("A")))).containsExactly("Own");
        String including = file(CALLER, "<include path='b.xml'/>");
        assertThat(leaves("m.xml", Map.of("m.xml", including, "a.xml", dock("A"), "b.xml", dock("B"))))
                .containsExactly("B");
        assertThat(leaves("x/m.xml", Map.of("x/m.xml", file(CALLER), "old/a.xml", dock("A"), "x/b.xml", dock("B"))))
                .containsExactly("B");
    }

    @Test
    void equallyNearTreesMustBeTheSame() {
        assertThat(leaves("m.xml", Map.of("m.xml", file(CALLER), "a.xml", dock("A"), "b.xml", "\n" + dock("A"))))
                .containsExactly("A");
        assertThatThrownBy(() -> leaves("m.xml", Map.of("m.xml", file(CALLER), "a.xml", dock("A"), "b.xml", dock("B"))))
                .hasMessageContainingAll("a.xml:1", "b.xml:1");
    }

    @Test
    void severalPossibleMainTreesAreListedAndAllChecked() {
        Sources sources = new Sources(
                Map.of("a.xml", root(tree("A", "<AlwaysSuccess/>")), "b.xml", root(tree("B", "<Sleep/>"))), null, null);
        assertThat(findings(check(sources))).containsExactly("missing-port b.xml:1", "main-tree a.xml:1");
        assertThat(check(sources).diagnostics().get(1).message()).contains("A, B");
        assertThat(check(new Sources(sources.files(), null, "A")).require().name())
                .isEqualTo("A");
    }

    @Test
    void severalNamedMainTreesAreReportedAtTheFirstWithAdviceThatHelps() {
        String named = "\n" + file("<AlwaysSuccess/>");
        Programs.Checked checked = check(new Sources(
                Map.of("a.xml", root(palette("")), "b.xml", named, "c.xml", named.replace("Main", "Other")),
                null,
                null));

        assertThat(findings(checked)).containsExactly("main-tree b.xml:2");
        assertThat(checked.diagnostics().get(0).message()).contains("mainTree").doesNotContain("main_tree_to_execute");
    }

    @Test
    void anIncludedFilesMainTreeDoesNotCount() {
        Map<String, String> files = Map.of(
                "z.xml",
                root("<include path='a.xml'/>", tree("Top", "<AlwaysSuccess/>")),
                "a.xml",
                file("<AlwaysFailure/>"));
        assertThat(check(new Sources(files, null, null)).require().name()).isEqualTo("Top");
    }

    @Test
    void aSubtreesInputWithoutADefaultMustBeGiven() {
        String rest = tree("Dock", "<Action ID='Go' to='{bay}'/>")
                + palette("<SubTree ID='Dock'><input_port name='bay'/><output_port name='result'/></SubTree>");
        assertThat(findings(check(file(CALLER, rest)))).containsExactly("missing-port tree.xml:1");
        assertThat(findings(check(file("<SubTree ID='Dock' bay='7'/>", rest)))).isEmpty();
        assertThat(check(file("<SubTree ID='Dock' _autoremap='true'/>", rest)).valid())
                .isTrue();
    }

    @Test
    void aTreeMayHaveTheNameOfALeaf() {
        assertThat(leaves("m.xml", Map.of("m.xml", file("<Dock/>", tree("Dock", "<AlwaysFailure/>")))))
                .containsExactly("Dock");
    }

    @Test
    void aLeafMayHaveTheNameOfADecorator() {
        assertThat(leaves("m.xml", Map.of("m.xml", file("<Action ID='Throttle' percent='5'/>"))))
                .containsExactly("Throttle");
    }

    @Test
    void portsOfARobotsConditionGetAWarning() {
        assertThat(findings(check(file("<Condition ID='BatteryAbove' percent='20'/>"))))
                .containsExactly("condition-port tree.xml:1");
        assertThat(findings(check(file("<Condition ID='BatteryAbove' percent=''/>"))))
                .isEmpty();
    }

    @Test
    void anUndeclaredLeafWithASafetyMarkIsACondition() {
        assertThat(check(file("<PathClear _safety='true'/>")).require().robotLeaves())
                .containsEntry("PathClear", NodeKind.CONDITION);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <Sequnce><A/></Sequnce>          | 'Sequence'?
            <Sleep mesc='1'/>                | 'msec'?
            <SubTree ID='Mian'/>             | 'Main'?
            <Subtree ID='Main'/>             | <SubTree>?
            <AlwaysSuccess _skipif='true'/>  | '_skipIf'?
            """)
    void aMisspeltNameGetsTheNearest(String node, String hint) {
        assertThat(check(file(node)).valid()).isFalse();
        assertThat(check(file(node)).diagnostics())
                .anyMatch(found -> found.message().contains("Did you mean " + hint));
    }
}
