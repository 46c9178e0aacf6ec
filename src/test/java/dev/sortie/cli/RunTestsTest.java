package dev.sortie.cli;

import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.palette;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.tree.xml.TreeFolders;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;

class RunTestsTest {
    private static final String HEAD = """
            tree: job.xml
            actions: {Drive: {ms: 100}, Drop: SUCCESS}
            conditions: {Clear: true}
            """;

    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();

    @BeforeEach
    void writeTheTree() throws IOException {
        Files.writeString(folder.resolve("job.xml"), file("""
                <Sequence>
                  <Clear/>
                  <Drive name="out" to="007" speed="1.50"/>
                  <Drop/>
                  <Script code="n := 2; say := 'no'"/>
                </Sequence>""", palette("<Condition ID='Clear'/>")));
    }

    private int sortie(Object... args) {
        return Commands.run(out, out, args);
    }

    private int test(String yaml, Object... options) throws IOException {
        Files.writeString(folder.resolve("job.test.yaml"), yaml);
        return sortie(
                Stream.concat(Stream.of("test", folder), Stream.of(options)).toArray());
    }

    private String output() {
        return out.toString().replace(folder + "/", "");
    }

    @Test
    void everyExampleHasTestsThatPassAndRunAllItsNodes() throws IOException {
        assertThat(sortie("test", "trees")).as(output()).isZero();
        assertThat(output()).doesNotContain("never ran");
        assertThat(TreeFolders.filesIn(Path.of("trees")))
                .filteredOn(tree -> !tree.endsWith("palette.xml"))
                .allSatisfy(tree -> assertThat(output())
                        .contains(tree.getFileName().toString().replace(".xml", ".test.yaml")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0 | expect: {status: success, started: [out, Drop], notStarted: {halt: Drive}} | 1 passed, 0 failed
            0 | expect: {commands: [{start: Drive, inputs: {to: 007, speed: 1.50}}, {start: Drop, tick: 10}]} | 1 passed
            0 | expect: {blackboard: {n: 2.0, say: no}} | 1 passed
            1 | expect: {status: FAILURE} | job.test.yaml:4: Expected FAILURE, but the run ended in SUCCESS.
            1 | expect: {commands: [Drive]} | job.test.yaml:4: Expected no more than 1 commands, but the tree started Drop in tick 10.
            1 | expect: {commands: [Drive, Drop, Drop]} | Expected the start of Drop, but the tree gave no further command.
            1 | expect: {started: [Drop, Drive]} | Expected the start of Drive after the start of Drop, but it came only before.
            1 | expect: {started: {start: Drive, inputs: {to: 7}}} | Expected Drive to get 7 as 'to', but it got '007'.
            1 | expect: {notStarted: Drop} | job.xml:4: Drop::4
            1 | expect: {blackboard: {n: '2'}} | Expected '2' in the entry 'n', but it holds 2.
            1 | expect: {blackboard: {sya: null}} | The main tree has no entry 'sya'. Did you mean 'say'?
            1 | tests: {maxTicks: 3, expect: {notStarted: Drop}} | the run was still RUNNING after 3 ticks
            1 | tests: {conditions: {Clear: no}, expect: {message: Drive}} | but it is: The tree returned FAILURE: Clear::2
            0 | tests: {rules: {name: arrives, always: '!started.Drop'}, maxSeconds: 60, tree: '<root><BehaviorTree><Fallback><AlwaysSuccess/><Drop/></Fallback></BehaviorTree></root>'} | job.test.yaml:4: 'Drop::3' can never run.
            0 | tests: {cancel: yes, rules: {name: in order, always: 'started.Drop <= succeeded.Drive'}} | 1 passed
            1 | tests: {rules: {name: drops, atEnd: started.Drop}} | job.test.yaml:4: The rule 'drops' is broken at tick 0
            1 | tests: {rules: [], maxStates: 1} | Not everything could be tried
            2 | tests: {rules: {name: drops, atEnd: started.Dorp}} | Drop'?
            2 | tests: {rules: [], expect: {status: SUCCESS}} | tries every scenario, and so has no 'expect'.
            2 | expect: {notStarted: Dorp} | job.test.yaml:4: The tree has no action 'Dorp'. Did you mean 'Drop'?
            2 | expect: {notStarted: {start: Drive, inputs: {sped: 1}}} | Did you mean 'speed'?
            2 | expect: {stauts: SUCCESS} | job.test.yaml:4: There is no key 'stauts' here. Did you mean 'status'?
            2 | expcet: {status: SUCCESS} | job.test.yaml:4: There is no key 'expcet' here. Did you mean 'expect'?
            2 | expect: | The test checks nothing
            2 | tests: {rules: {name: never, always: ! started.Drop}} | job.test.yaml:4: In YAML, text that begins with ! needs quotes.
            2 | expect: {message: !started.Drop } | needs quotes.
            0 | expect: {blackboard: {n: !!int 2, say: !!str no}} | 1 passed
            0 | expect: {blackboard: {n: +2.}} | 1 passed
            2 | expect: {notStarted: {start: Drop, tick: 10ms}} | 'tick' must be a whole number from 0, not '10ms'.
            2 | expect: {notStarted: {halt: Drive, inputs: {to: 007}}} | A halt has no 'inputs'.
            2 | expect: {started: []} | write 'commands: []'.
            2 | expect: {status: SUCCESS, commands: } | 'commands' needs a value.
            2 | tests: {telemetry: {atMs: 50, battery: 10}, expect: {status: SUCCESS}} | There is no key 'battery' here.
            2 | tests: [] | The file holds no test.
            2 | tree: other.xml | job.test.yaml:4: The key 'tree' also stands in line 1.
            2 | tests: {tree: other.xml, expect: {status: SUCCESS}} | job.test.yaml:4: other.xml: no such file
            2 | tests: {actions: {Dirve: {}}, expect: {status: SUCCESS}} | job.test.yaml:4: 'actions' names 'Dirve', which the tree does not have. Did you mean 'Drive'?
            2 | tests: {actions: {Drive: {ms: 1.5}}, expect: {status: SUCCESS}} | 'ms' must be a whole number from 0, not '1.5'.
            2 | tests: {actions: {Drive: maybe}, expect: {status: SUCCESS}} | It is one of SUCCESS, FAILURE.
            2 | expect:\u00A0{status: SUCCESS} | no-break spaces
            2 | expect: {status: [ | This is not YAML
            2 | tests: &self [*self] | passes the limit
            """)
    void namesTheFirstDifferenceOrFaultWithItsLine(int exitCode, String lastLine, String said) throws IOException {
        assertThat(test(HEAD + lastLine)).as(output()).isEqualTo(exitCode);
        assertThat(output()).contains(said);
    }

    @Test
    void aLeafThatRunsUnscriptedFailsTheTest() throws IOException {
        assertThat(test("{tree: job.xml, actions: {Drive: {}}, expect: {status: SUCCESS}}"))
                .isOne();
        assertThat(output()).contains("does not say what happens in Clear, Drop.", "job.xml:2: Clear::2");
    }

    @Test
    void anEmptyValueTakesBackAnExpectationOfTheFile() throws IOException {
        assertThat(test(HEAD + "expect: {status: SUCCESS, notStarted: Drop}\ntests: {expect: {notStarted: }}"))
                .as(output())
                .isZero();
    }

    @Test
    void aTreeInsideTheTestMayHaveAnXmlDeclaration() throws IOException {
        assertThat(test("""
                expect: {status: SUCCESS}
                tree: |
                  <?xml version="1.0" encoding="UTF-8"?>
                  <root BTCPP_format="4"><BehaviorTree ID="Main"><AlwaysSuccess/></BehaviorTree></root>
                """)).as(output()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "expect: {status: SUCCESS}",
                "tests: {blackboard: {to: }, expect: {status: SUCCESS}}",
                "tests: {writes: {atMs: 50, key: to, value: a}, expect: {status: SUCCESS}}",
                "tests: {blackboard: {to: }, rules: []}"
            })
    void aTreeThatNoMissionWouldTakeFailsWithTheLineOfTheTestFile(String firstLine) throws IOException {
        assertThat(test(firstLine + "\n" + """
                tree: |
                  <root BTCPP_format="4">
                    <BehaviorTree ID="Main"><AlwaysSuccess/></BehaviorTree>
                    <TreeNodesModel><SubTree ID="Main"><input_port name="to"/></SubTree></TreeNodesModel>
                  </root>
                """)).isOne();
        assertThat(output()).contains("job.test.yaml:4: The tree 'Main' needs the input 'to'.");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, yaml", "UTF-16LE, yml", "UTF-8, json", "UTF-16LE, json"})
    void readsFilesAsWindowsSavesThem(Charset charset, String extension) throws IOException {
        String text = extension.equals("json") ? """
                {
                \t"tree": ".\\\\job.xml", // The same folder.
                \t"actions": {"Drive": [{"ms": 1e2}], "Drop": {}}, "conditions": {"Clear": true},
                \t"expect": {"blackboard": {"say": "ja"}},
                }""" : HEAD + "expect: {blackboard: {say: ja}}";
        Files.writeString(folder.resolve("JOB.Test." + extension), "\uFEFF" + text.replace("\n", "\r\n"), charset);

        assertThat(sortie("test", folder)).isOne();
        assertThat(output()).contains(extension + ":4: Expected 'ja' in the entry 'say', but it holds 'no'.");
    }

    @Test
    void reportsWhatNoTestReachedAndWritesJUnitXml() throws Exception {
        String tests = HEAD + """
                tests:
                  - &blocked
                    name: blocked <&>
                    actions: {Drive: FAILURE}
                    expect: {status: FAILURE}
                """;
        assertThat(test(tests)).isZero();
        assertThat(output())
                .contains(
                        "job.xml:2: not reached: 'Clear' never failed.",
                        "'out' never succeeded.",
                        "'Drop' never ran.",
                        "Reached 3 of 5 nodes and 2 of 6 outcomes");
        assertThat(test(tests, "--strict")).isOne();

        Path report = folder.resolve("reports/trees.xml");
        assertThat(test(
                        tests + "  - {<<: *blocked, name: wrong, expect: {started: Drop}}\n  - {name: empty}",
                        "--junit",
                        report))
                .isOne();

        Element suites = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(report.toFile())
                .getDocumentElement();
        assertThat(Stream.of("tests", "failures", "errors").map(suites::getAttribute))
                .containsExactly("3", "1", "1");
        assertThat(((Element) suites.getElementsByTagName("testcase").item(0)).getAttribute("name"))
                .isEqualTo("blocked <&>");
        assertThat(suites.getElementsByTagName("failure").item(0).getTextContent())
                .contains("job.test.yaml:9: Expected the start of Drop, but it never came.");
    }

    @Test
    void aTypeHasTheInputsOfAllItsNodesAndANameOnlyItsOwn() throws IOException {
        Files.writeString(
                folder.resolve("job.xml"),
                file("<Sequence><Drive name='out' to='a'/><Drive name='back' via='b'/></Sequence>"));
        String head = "tree: job.xml\nactions: {Drive: SUCCESS}\n";

        assertThat(test(head
                        + "expect: {started: [{start: Drive, inputs: {to: a}}, {start: Drive, inputs: {via: b}}]}"))
                .as(output())
                .isZero();
        assertThat(test(head + "expect: {notStarted: {start: out, inputs: {via: b}}}"))
                .isEqualTo(Cli.UNUSABLE);
        assertThat(output()).contains("'via'");
    }

    @Test
    void findingNoTestIsAnError() throws IOException {
        assertThat(sortie("test", folder)).isEqualTo(Cli.UNUSABLE);
        assertThat(test("# later")).isEqualTo(Cli.UNUSABLE);
        assertThat(test(HEAD + "expect: {status: SUCCESS}", "--name", "other")).isEqualTo(Cli.UNUSABLE);
        assertThat(output())
                .contains("holds no *.test.yaml", "The file holds no test.", "No test has 'other' in its name.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2 | {blackboard: {bya: 2}} | job.test.yaml:6: 'blackboard' sets 'bya', which the tree does not use. Did you mean 'bay'?
            2 | {writes: {atMs: 5, key: order.itme, value: 1}} | job.test.yaml:6: 'writes' sets 'order.itme', which the tree does not use. Did you mean 'order.item'?
            2 | {telemetry: {atMs: 5, key: batery, value: 1}} | job.test.yaml:6: 'telemetry' sets 'batery', which the tree does not use. Did you mean 'battery'?
            2 | {telemetry: {robot.battery: 1}} | Did you mean 'battery'?
            2 | {writes: {battery: 1}} | put it under 'telemetry'.
            2 | {telemetry: {battery: [80], batery: [1]}, rules: []} | Did you mean 'battery'?
            2 | {expect: {notStarted: {start: Drive, inputs: {metres: 1}}}} | job.test.yaml:6: 'metres' is an output of Drive, and not one of its inputs. There are: to, with.
            1 | {blackboard: {customer: Ann, bay2: 1}} | job.test.yaml:6: 'blackboard' sets 'bay2', which the tree does not use.
            0 | {writes: {'@bay': 2, order.note: x}, conditions: {Charged: true}} | 1 passed
            0 | {telemetry: {battery: [80], bat: [1]}, blackboard: {day: 1}, rules: {name: r, always: 'robot.bat == day'}} | 1 passed
            0 | [{}, {tree: '<root><BehaviorTree><Sequence><Script code="day := 1"/><Drive/></Sequence></BehaviorTree></root>'}] | 2 passed
            """)
    void aKeyThatNothingReadsIsRefusedOrNoted(int strictExitCode, String tests, String said) throws IOException {
        Files.writeString(
                folder.resolve("job.xml"),
                file(
                        "<Sequence><Charged/><Drive to='{bay}' with='{order.item}' metres='{m}'/></Sequence>",
                        palette(
                                "<Condition ID='Charged' script='robot.battery > 20'/><Action ID='Drive'><input_port name='to'/>"
                                        + "<input_port name='with'/><output_port name='metres'/></Action>")));
        String yaml = """
                tree: job.xml
                blackboard: {bay: 1, order: {item: 1}}
                telemetry: {battery: 80}
                actions: {Drive: {}}
                expect: {status: SUCCESS}
                tests:\s""" + tests;

        assertThat(test(yaml, "--strict", "--name", "line")).as(output()).isEqualTo(strictExitCode);
        assertThat(output()).contains(said);
    }

    @Test
    void aCounterexampleCanBePastedIntoATest() throws IOException {
        assertThat(test("{tree: job.xml, rules: {name: never drives, always: '!started.Drive'}}"))
                .isOne();
        String pasted = StringUtils.substringBetween(output(), "give it:", "That is its status")
                .lines()
                .map(String::strip)
                .collect(Collectors.joining("\n"));

        assertThat(pasted).contains("expect: {status: RUNNING}");
        assertThat(test("tree: job.xml" + pasted)).as(output()).isZero();
    }
}
