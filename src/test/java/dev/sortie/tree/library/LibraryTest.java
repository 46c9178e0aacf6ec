package dev.sortie.tree.library;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.run;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Program;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.PaletteWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LibraryTest {
    private static final String DOCK =
            root(tree("Dock", "<SubTree ID='Approach'/>"), tree("Approach", "<Creep/>"), tree("Unused", "<Sleep/>"));
    private static final String PALETTE = root(palette("""
            <Action ID='Creep'><input_port name='speed' type='double' default='0.1'/></Action>
            <Condition ID='Charged' script='robot.battery &gt; least' safety='true'><input_port name='least' default='20'/></Condition>
            <Condition ID='Unrelated' script='((('/>"""));
    private static final Library LIBRARY =
            library(Map.of("dock", DOCK, "palette", PALETTE, "broken", "<root><oops></root>"));

    private static Library library(Map<String, String> texts) {
        Map<String, Sources> entries = new HashMap<>();
        texts.forEach((name, text) -> entries.put(name, Sources.of(text)));
        return new Library(entries);
    }

    private static Sources complete(String xml) {
        return LIBRARY.complete(Sources.of(xml));
    }

    @Test
    void suppliesWhatIsNeededAndNoMore() {
        Sources whole = complete(file("<SubTree ID='Dock'/>"));
        assertThat(whole.files().keySet()).containsExactly("library:dock", "library:palette", "tree.xml");
        assertThat(whole.files().values()).noneMatch(text -> text.contains("Unused") || text.contains("Unrelated"));
        assertThat(findings(check(whole))).isEmpty();
        assertThat(commands(run(whole, "{}"))).isEqualTo("0 Creep{speed=0.1}");
        assertThat(LIBRARY.complete(whole)).isEqualTo(whole);
    }

    @Test
    void leavesASelfContainedSubmissionAlone() {
        assertThat(complete(file("<Dock/>"))).isEqualTo(Sources.of(file("<Dock/>")));
    }

    @Test
    void sentFilesWin() {
        assertThat(commands(run(complete(file("<SubTree ID='Dock'/>", tree("Approach", "<Rush/>"))), "{}")))
                .isEqualTo("0 Rush");
        assertThat(commands(run(complete(file("<Creep/>", palette("<Action ID='Creep'/>"))), "{}")))
                .isEqualTo("0 Creep");
    }

    @Test
    void anEditorsCopyOfADeclarationKeepsTheScriptAndTheSafetyMark() {
        Program program = check(complete(
                        file("<Charged/>", palette("<Condition ID='Charged'><input_port name='least'/></Condition>"))))
                .require();
        assertThat(program.hasSafetyCondition()).isTrue();
        assertThat(program.telemetryKeys()).containsExactly("battery");
    }

    @Test
    void anEditorsCopyOfADeclarationKeepsAnActionUnrepeatable() {
        String copy = palette("<Action ID='Pour'><input_port name='ml' default='5'/></Action>");
        Library library = library(Map.of(
                "a-palette",
                root(palette("<Action ID='Pour' repeatable='false'><input_port name='ml' default='99'/></Action>")),
                "serve",
                root(tree("Serve", "<Pour/>"), copy)));

        assertThat(List.of(file("<Pour/>", copy), file("<SubTree ID='Serve'/>")))
                .allSatisfy(xml -> {
                    Sources whole = library.complete(Sources.of(xml));
                    Program program = check(whole).require();

                    assertThat(program.definition(program.size()).model().traits())
                            .contains(NodeModel.Trait.UNREPEATABLE);
                    assertThat(commands(run(whole, "{}")))
                            .as("the nearer ports count")
                            .isEqualTo("0 Pour{ml=5}");
                    assertThat(library.complete(whole)).isEqualTo(whole);
                });
    }

    @Test
    void theSafeMarkWinsWhereverItIs() {
        String nodes = "<ReactiveSequence><Clear/><Pour/></ReactiveSequence>";
        String unsafe = palette("<Action ID='Pour' repeatable='true'/><Condition ID='Clear' safety='false'/>");
        Library library = library(Map.of(
                "a-unsafe", root(unsafe),
                "marks", root(palette("<Action ID='Pour' repeatable='false'/><Condition ID='Clear' safety='true'/>")),
                "serve", root(tree("Serve", nodes), unsafe)));

        assertThat(List.of(file(nodes), file(nodes, unsafe), file("<SubTree ID='Serve'/>")))
                .allSatisfy(xml -> {
                    Sources whole = library.complete(Sources.of(xml));
                    Program program = check(whole).require();

                    assertThat(program.definition(program.size()).model().traits())
                            .contains(NodeModel.Trait.UNREPEATABLE);
                    assertThat(program.hasSafetyCondition()).isTrue();
                    assertThat(library.complete(whole)).isEqualTo(whole);
                });
        assertThat(library.models())
                .allMatch(model -> model.has(NodeModel.Trait.SAFETY) || model.has(NodeModel.Trait.UNREPEATABLE));
    }

    @Test
    void entriesThatOnlyTheirNamesSetApartAreReportedIfTheyConflict() {
        String declared = "<Action ID='Pour'><input_port name='ml' default='1'/></Action>"
                + "<Condition ID='Clear' script='robot.gap &gt; 1'/>";
        Library library = library(Map.of(
                "a-tree", root(tree("Other", "<Pour/>"), palette(declared.replace('1', '3'))),
                "b", root(palette(declared)),
                "c", root(palette(declared)),
                "d", root(palette(declared.replace('1', '2')))));
        Sources whole = library.complete(Sources.of(file("<Sequence><Pour/><Clear/></Sequence>")));

        assertThat(whole.files().keySet()).containsExactly("library:b", "library:d", "tree.xml");
        assertThat(check(whole).diagnostics())
                .hasSize(2)
                .allMatch(found -> found.message().matches(".* at library:b:1 counts, .* at library:d:1 is ignored."));
        assertThat(commands(run(whole, "{}"))).isEqualTo("0 Pour{ml=1}");
    }

    @Test
    void aNearerScriptOrABlankMarkHidesNoSafetyMark() {
        Library library = library(Map.of(
                "marks",
                root(palette("<Condition ID='Clear' safety='true'/><Condition ID='Level' safety='true'/>")),
                "script",
                root(tree("Scripted", "<Clear/>"), palette("<Condition ID='Clear' script='robot.gap &gt; 1'/>")),
                "blank",
                root(tree("Blank", "<Level/>"), palette("<Condition ID='Level' safety=''/>"))));

        assertThat(List.of("Scripted", "Blank"))
                .allMatch(id -> check(library.complete(Sources.of(file("<SubTree ID='" + id + "'/>"))))
                        .require()
                        .hasSafetyCondition());
    }

    @Test
    void aNearerSafetyMarkHidesNoScript() {
        Library library = library(Map.of(
                "script",
                root(palette("<Condition ID='Clear' script='robot.gap &gt; 1'/>")),
                "marked",
                root(tree("Marked", "<Clear/>"), palette("<Condition ID='Clear' safety='true'/>"))));
        Sources whole = library.complete(Sources.of(file("<SubTree ID='Marked'/>")));
        Program program = check(whole).require();

        assertThat(program.telemetryKeys()).containsExactly("gap");
        assertThat(program.hasSafetyCondition()).isTrue();
        assertThat(library.complete(whole)).isEqualTo(whole);
    }

    @Test
    void neverSuppliesTheMainTree() {
        assertThat(findings(check(complete(root("<include path='dock.xml'/>")))))
                .containsExactly("no-tree tree.xml:1");
    }

    @Test
    void anIncludeChoosesAmongEntries() {
        Library library =
                library(Map.of("left", root(tree("Turn", "<Left/>")), "right", root(tree("Turn", "<Right/>"))));
        String call = "<SubTree ID='Turn'/>";
        assertThat(commands(run(library.complete(Sources.of(file(call, "<include path='trees/right.xml'/>"))), "{}")))
                .isEqualTo("0 Right");
        assertThat(findings(check(library.complete(Sources.of(file(call)))))).contains("duplicate-tree tree.xml:1");
    }

    @Test
    void entriesKeepTheirOwnHelpers() {
        Library library = library(Map.of(
                "a", root(tree("A", "<SubTree ID='Step'/>"), tree("Step", "<Left/>")),
                "b", root(tree("B", "<SubTree ID='Step'/>"), tree("Step", "<Right/>"))));
        Sources whole = library.complete(Sources.of(file("<Sequence><SubTree ID='A'/><SubTree ID='B'/></Sequence>")));
        assertThat(commands(run(whole, "{}"))).isEqualTo("0 Left, 0 Right");
    }

    @Test
    void aFindingNamesTheLineOfTheStoredEntry() {
        Library library = library(Map.of(
                "dock",
                root(
                        "\n",
                        tree("Other", "\n<A/>"),
                        "\n\n",
                        tree("Dock", "<Sequence\nname='x'>\n<Sleep/></Sequence>"))));
        assertThat(findings(check(library.complete(Sources.of(file("<SubTree ID='Dock'/>"))))))
                .containsExactly("missing-port library:dock:7");
        assertThat(findings(check(complete(file("<AlwaysSuccess/>", "<include path='broken'/>")))))
                .containsExactly("xml library:broken:1");
    }

    @Test
    void anExcerptKeepsItsFilesVersion() {
        String old = "<root>" + tree("Outer", "<SubTree ID='Inner' to='goal'/>") + tree("Inner", "<Go to='{to}'/>")
                + tree("Other", "<SequenceStar><A/></SequenceStar>") + "</root>";
        Sources whole = library(Map.of("old", old)).complete(Sources.of(file("<SubTree ID='Outer' goal='bay'/>")));
        assertThat(commands(run(whole, "{}"))).isEqualTo("0 Go{to=bay}");
    }

    @Test
    void anUpdatedLibraryGivesTheNewVersion() {
        Library updated = LIBRARY.updated(Map.of("dock", Sources.of(root(tree("Dock", "<Glide/>")))));
        assertThat(commands(run(updated.complete(Sources.of(file("<SubTree ID='Dock'/>"))), "{}")))
                .isEqualTo("0 Glide");
    }

    @Test
    void aWrittenPaletteReadsBackTheSame() {
        assertThat(LIBRARY.models()).extracting(NodeModel::id).containsExactly("Charged", "Creep", "Unrelated");
        assertThat(library(Map.of("copy", PaletteWriter.write(LIBRARY.models())))
                        .models())
                .isEqualTo(LIBRARY.models());
    }

    @Test
    void aPaletteLeavesOutWhatTheEditorHas() {
        String xml =
                PaletteWriter.write(ConformanceCase.PROGRAMS.types().models().values());
        assertThat(library(Map.of("copy", xml)).models())
                .extracting(NodeModel::id)
                .contains("Throttle", "RecoveryNode")
                .doesNotContain("Sequence", "Switch2", "SequenceStar");
    }
}
