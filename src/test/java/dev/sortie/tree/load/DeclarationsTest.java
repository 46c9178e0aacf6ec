package dev.sortie.tree.load;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.run;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.tree.Sources;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationsTest {
    private static Sources project(String main, String inA, String inB) {
        return new Sources(
                Map.of("m.xml", main, "a.xml", root(palette(inA)), "b.xml", root(palette(inB))), "m.xml", null);
    }

    private static String go(String speed) {
        return "<Action ID='Go'><input_port name='speed' type='double' default='" + speed + "'/></Action>";
    }

    private static String clear(String script) {
        return "<Condition ID='Clear' script='" + script + "'/>";
    }

    @ParameterizedTest
    @CsvSource({"repeatible,repeatable", "_repeatable,repeatable", "saftey,safety", "Safety,safety", "scirpt,script"})
    void aMisspeltMarkGetsTheLikelyWord(String written, String meant) {
        String xml = file("<Clear/>", palette("\n<Condition ID='Clear' " + written + "='true'/>"));

        assertThat(findings(check(xml))).containsExactly("misspelt-mark tree.xml:2");
        assertThat(check(xml).diagnostics().get(0).message())
                .contains(written)
                .endsWith("Did you mean '" + meant + "'?");
    }

    @Test
    void anEditorsAttributesAreNoMisspeltMarks() {
        String declared = "<Condition ID='Clear' editable='true' description='x' name='x' type='x' _safety='true'/>";
        assertThat(findings(check(file("<Clear/>", palette(declared))))).isEmpty();
    }

    @Test
    void differentScriptsAreReportedOnceWithTheOneThatCounts() {
        String main = file("<Sequence>\n<Clear/>\n<Clear/></Sequence>", palette("<Condition ID='Clear'/>"));
        Sources sources = project(main, clear("robot.gap > 1"), clear("robot.range > 1"));

        assertThat(findings(check(sources))).containsExactly("conflicting-declarations m.xml:2");
        assertThat(check(sources).diagnostics().get(0).message()).contains("a.xml:1 counts", "b.xml:1 is ignored");
        assertThat(check(sources).require().telemetryKeys()).containsExactly("gap");
    }

    @Test
    void differentDefaultsAreReportedWhereANodeLeavesThePortOut() {
        Sources sources =
                project(file("<Sequence><Go speed='3'/>\n<Go speed=''/>\n<Go/></Sequence>"), go("1.5"), go("2"));

        assertThat(findings(check(sources))).containsExactly("conflicting-declarations m.xml:2");
        assertThat(check(sources).diagnostics().get(0).message())
                .contains("'speed'", "a.xml:1 counts", "b.xml:1 is ignored");
        assertThat(commands(run(sources, "{}"))).endsWith("Go{speed=1.5}");
    }

    @Test
    void differencesWithoutEffectAreNotReported() {
        String one = go("0.5") + clear("robot.gap > 1");
        String uses = "<Sequence><Clear/><Go/></Sequence>";

        assertThat(findings(check(project(file(uses), one, go("0.500000") + clear("robot.gap>1")))))
                .isEmpty();
        assertThat(findings(
                        check(project(file("<Go speed='3'/>", tree("Unused", uses)), one, go("2") + clear("false")))))
                .isEmpty();
    }
}
