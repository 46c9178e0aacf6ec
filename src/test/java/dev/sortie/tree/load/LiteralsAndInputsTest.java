package dev.sortie.tree.load;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.run;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.archive.Recipes;
import dev.sortie.common.Json;
import dev.sortie.engine.Program;
import dev.sortie.engine.TestRun;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.model.Capabilities;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.MainInputs;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import dev.sortie.tree.xml.ExpandedWriter;
import dev.sortie.tree.xml.PaletteWriter;
import java.io.StringReader;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** What a file says arrives as it was written, and what a main tree declares is there when it starts. */
class LiteralsAndInputsTest {
    private static final String GO = "{'actions': {'Go': [{'ms': 0}]}}";
    private static final String PORTS = palette("""
            <Action ID='Go'><input_port name='text' type='std::string'/><input_port name='number' type='double'/>
            <input_port name='any'/><input_port name='list' type='std::vector&lt;std::string&gt;'/></Action>""");

    private static Map<String, Object> sent(String literal, String nodes) {
        String xml = file("<SubTree ID='B' v='" + literal + "'/>", tree("B", nodes), PORTS);
        return run(xml, GO).commands().get(0).inputs();
    }

    @ParameterizedTest
    @CsvSource({
        "007, 7",
        "1e5, 100000",
        "1.10, 1.1",
        "+49, 49",
        "7, 7",
        "True, 1",
        "009007199254740993, 9007199254740993"
    })
    void aSubtreesLiteralKeepsItsSpellingAsTextAndCountsAsANumber(String literal, String number) {
        Map<String, Object> inputs = sent(literal, """
                <Sequence><Script code='copy := v'/><SetBlackboard value='{copy}' output_key='again'/>
                <Go text='{again}' number='{again}' list='{v}'/></Sequence>""");

        assertThat(inputs).containsEntry("text", literal).containsEntry("list", List.of(literal));
        assertThat(inputs.get("number")).hasToString(number);
    }

    @Test
    void aPortWithoutATypeGetsANumberIfJsonSpellsItSo() {
        assertThat(sent("2.50", "<Go any='{v}'/>")).containsEntry("any", 2.5);
        assertThat(sent("False", "<Go any='{v}'/>")).containsEntry("any", false);
        assertThat(sent("007", "<Go any='{v}'/>")).containsEntry("any", "007");
        assertThat(sent(".5", "<Go any='{v}'/>")).containsEntry("any", ".5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            out := v + v                            | 14
            out := v .. '/' .. v                    | 007/007
            out := v < 10 && v == 7 && v == '007'   | true
            out := v == 'dock'                      | false
            out := 'none'; out := v                 | 007
            out := v; out += 1                      | 8
            """)
    void scriptsTakeItAsEither(String script, String expected) {
        assertThat(sent("007", "<Sequence><Script code=\"" + script + "\"/><Go text='{out}'/></Sequence>"))
                .containsEntry("text", expected);
    }

    @Test
    void aCheckpointKeepsTheSpellingOfACopy() {
        TestRun run = new TestRun("<SubTree ID='B' v='1.10'/>" + tree("B", """
                <Sequence><Script code='copy := v'/><Sleep msec='5'/><Lift label='{copy}' height='{copy}'/></Sequence>"""));
        run.tick();
        run.state = Json.read(Json.write(TreeCheckpoint.of(run.state)), TreeCheckpoint.class)
                .restore(run.program, run.commands, true);
        run.tickAt(10);

        assertThat(run.sent()).singleElement().asString().isEqualTo("start Lift {height=1.1, label=1.10}");
    }

    @Test
    void aMainTreeTakesItsDefaultsAndNeedsItsOtherInputs() {
        String xml = file("<Go text='{to}' number='{speed}'/>", PORTS, palette("""
                <SubTree ID='Main'><input_port name='to'/><input_port name='speed' default='0.50'/>
                <output_port name='result'/><input_port name='_autoremap' default='false'/></SubTree>"""));
        MainInputs inputs = check(xml).require().inputs();

        assertThat(commands(run(xml, "{'blackboard': {'to': 'a'}, 'actions': {'Go': [{'ms': 0}]}}")))
                .isEqualTo("0 Go{text=a, number=0.5}");
        assertThat(commands(run(xml, "{'blackboard': {'to': 'a', 'speed': 2}, 'actions': {'Go': [{'ms': 0}]}}")))
                .isEqualTo("0 Go{text=a, number=2}");
        assertThat(inputs.missingFrom(Map.of("to", "a"))).isEmpty();
        assertThatThrownBy(() -> inputs.requireIn(Collections.singletonMap("to", null)))
                .hasMessageContaining("needs the input 'to'");
        assertThat(run(xml, GO).diagnostics()).extracting(Diagnostic::code).containsExactly("missing-input");
        assertThat(inputs.missingFrom(Map.of("To", "a")))
                .extracting(Diagnostic::message)
                .containsExactly(
                        "The tree 'Main' needs the input 'to'. Give it in the blackboard, which has 'To' instead.");
        assertThat(findings(check(xml))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TreeNodeModel", "TreeNodesModels", "treenodesmodel"})
    void aPaletteUnderAnotherSpellingKeepsItsSafetyMarks(String tag) {
        String xml =
                file("<RunOnce><Safe/></RunOnce>", "<" + tag + "><Condition ID='Safe' safety='true'/></" + tag + ">");

        assertThat(findings(check(xml))).containsExactly("safety-cached tree.xml:1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 | 30
            -0.5 | -0.5
            true | true
            1;2;0 | 1;2;0
            ward 5 | ward 5
            bay | from the entry
            3d_pose | from the other entry
            """)
    void inVersion3AValueThatCanNameNoEntryIsALiteral(String value, String expected) {
        String xml = "<root main_tree_to_execute='A'>" + tree("A", "<SubTree ID='B' v='" + value + "'/>")
                + tree("B", "<SequenceStar><Go text='{v}'/></SequenceStar>") + PORTS + "</root>";
        String scenario =
                "{'actions': {'Go': [{'ms': 0}]}, 'blackboard': {'bay': 'from the entry', '3d_pose': 'from the other entry'}}";

        assertThat(commands(run(xml, scenario))).isEqualTo("0 Go{text=" + expected + "}");
    }

    @Test
    void whatTheFirstReleaseStoredIsReadAsItWasThen() {
        String xml = "<root main_tree_to_execute='A'>"
                + tree("A", "<SequenceStar><SubTreePlus ID='B' v='007'/><SubTree ID='B' v='30'/></SequenceStar>")
                + tree("B", "<Go text='{v}'/>") + PORTS
                + "<TreeNodeModel><Action ID='Go' repeatable='false'/></TreeNodeModel></root>";
        Recipes.Body stored = new Recipes.Body(
                Sources.of(xml).files(),
                Sources.UNNAMED,
                null,
                new Capabilities(Target.Mode.VALIDATION, List.of()),
                Map.of(),
                null);

        Program program = new Recipes(ConformanceCase.PROGRAMS, null, Set.of())
                .check(stored, stored.sources())
                .require();

        assertThat(program.definition(2).literal("v")).isEqualTo(7.0);
        assertThat(program.definition(3).model().has(NodeModel.Trait.UNREPEATABLE))
                .isFalse();
        assertThat(program.definition(4).ports().get("v").key()).isEqualTo("30");
    }

    @Test
    void theTreeInALogIsWellFormedWhateverItsNames() throws Exception {
        Program program = check(
                        file(
                                "<Sequence><Action ID='Pick Up' 2nd='x'/><3DScan/><Action ID='ns::Go'/><Action ID='Condition'/></Sequence>"))
                .require();

        DocumentBuilderFactory strict = DocumentBuilderFactory.newDefaultNSInstance();
        String xml = ExpandedWriter.write("Main", program.definition(1), program::path);
        Document parsed = strict.newDocumentBuilder().parse(new InputSource(new StringReader(xml)));

        assertThat(parsed.getElementsByTagName("Action").getLength()).isEqualTo(8);
        assertThat(check(xml).require().robotLeaves()).containsOnlyKeys("Pick Up", "3DScan", "ns::Go", "Condition");
    }

    @Test
    void thePaletteHasTheTypesThatOlderEditorsLack() {
        assertThat(PaletteWriter.write(ConformanceCase.PROGRAMS.types().models().values()))
                .contains("\"SkipUnlessUpdated\"", "\"WaitValueUpdate\"", "\"WasEntryUpdated\"", "\"TryCatch\"")
                .doesNotContain("\"Sequence\"");
    }
}
