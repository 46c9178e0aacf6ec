package dev.sortie.treetest;

import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.tree.Sources;
import dev.sortie.tree.TreeLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NeededFilesTest {
    private static final String GO = palette("<Action ID='Go'><input_port name='to'/></Action>");

    private final Map<String, String> folder = new HashMap<>(Map.of(
            "a.xml", root(tree("A", "<Go/>") + GO),
            "main.xml", root(tree("Main", "<SubTree ID='Leg'/>")),
            "leg.xml", root(tree("Leg", "<SubTree ID='Step'/>")),
            "step.xml", root(tree("Step", "<Go/>")),
            "other.xml", root(tree("Main", "<Sequence><Go/><Dock/></Sequence>") + GO)));

    private Set<String> needed(String mainTree, String... scripted) {
        return new NeededFiles()
                .of(new Sources(folder, "main.xml", mainTree), Set.of(scripted))
                .files()
                .keySet();
    }

    @Test
    void keepsTheSubtreesAndOneCopyOfTheirDeclarations() {
        assertThat(needed(null)).containsOnly("main.xml", "leg.xml", "step.xml", "a.xml");
    }

    @Test
    void keepsWhatTheLoaderChoosesAmongOrRefuses() {
        Map<String, String> more = Map.of(
                "namesake.xml", root(tree("Step", "<Beep/>")),
                "typed.xml", root(palette("<Action ID='Go'><input_port name='to' type='int'/></Action>")),
                "version3.xml", "<root BTCPP_format='3'>" + tree("Old", "<Beep/>") + "</root>",
                "broken.xml", "<root>",
                "included.xml", root(tree("Spare", "<Beep/>")),
                "leg.xml", root("<include path='included.xml'/>" + tree("Leg", "<SubTree ID='Step'/>")));
        folder.putAll(more);

        assertThat(needed(null)).containsAll(more.keySet()).doesNotContain("other.xml");
    }

    @Test
    void keepsAPaletteWhoseErrorWouldRefuseTheMission() {
        Map<String, String> faulty = Map.of(
                "script.xml", root(palette("<Condition ID='Unused' script='robot.gap &gt;'/>")),
                "flag.xml", root(palette("<Action ID='Spare' repeatable='never'/>")));
        folder.putAll(faulty);

        assertThat(needed(null)).containsAll(faulty.keySet()).doesNotContain("other.xml");
    }

    @Test
    void keepsAllIfOnlyTheWholeFolderExceedsALimit() {
        List<String> halves = List.of(
                tree("Half", "<a/>".repeat(TreeLimits.MAX_ELEMENTS / 2)),
                tree("Half", "<a b='' c='' d='' e='' f=''/>".repeat(TreeLimits.MAX_ATTRIBUTES_IN_ALL / 10)),
                "<include path='a.xml'/>".repeat(TreeLimits.MAX_INCLUDES / 2 + 1));

        assertThat(halves).allSatisfy(half -> {
            folder.putAll(Map.of("y.xml", root(half), "z.xml", root(half)));
            assertThat(needed(null)).isEqualTo(folder.keySet());
        });
    }

    @Test
    void keepsAFileThatHasAScriptedLeaf() {
        assertThat(needed(null, "Dock")).contains("other.xml");
    }

    @Test
    void keepsAllIfTheMainTreeIsInAnotherFile() {
        assertThat(needed("A")).isEqualTo(folder.keySet());
    }
}
