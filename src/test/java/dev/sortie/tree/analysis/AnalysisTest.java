package dev.sortie.tree.analysis;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.palette;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Programs;
import dev.sortie.tree.Diagnostic;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysisTest {
    private static final String LEAVES = palette("""
            <Action ID='A'><input_port name='in'/><output_port name='out'/></Action><Action ID='B'/>
            <Condition ID='Ok'/><Condition ID='Safe' safety='true'/>""");
    private static final String SUBTREES = tree("Reader", "<A in='{x}'/>")
            + tree("Writer", "<A out='{x}'/>")
            + tree("Check", "<Safe/>")
            + tree("Stub", "<AlwaysSuccess/>");

    private static Programs.Checked checked(String nodes) {
        return check(file(nodes, SUBTREES, LEAVES));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            unreachable | <Fallback><ForceSuccess><A/></ForceSuccess><B/></Fallback>
            unreachable | <Sequence><Repeat num_cycles='-1'><A/></Repeat><B/></Sequence>
            unreachable | <Sequence><KeepRunningUntilFailure><A/></KeepRunningUntilFailure><B/></Sequence>
            unreachable | <Sequence><Inverter><Sequence><AlwaysSuccess/></Sequence></Inverter><B/></Sequence>
            unreachable | <IfThenElse><ScriptCondition code='true'/><A/><B/></IfThenElse>
            unreachable | <Switch2 variable='{robot.m}' case_1='a' case_2='a'><A/><B/><A/></Switch2>
                        | <Fallback><AlwaysSuccess _skipIf='robot.busy'/><B/></Fallback>
                        | <Sequence><Repeat num_cycles='3'><A/></Repeat><B/></Sequence>
                        | <Fallback><SubTree ID='Stub'/><B/></Fallback>
            safety-not-rechecked | <Sequence><Safe/><A/></Sequence>
            safety-not-rechecked | <Sequence><SubTree ID='Check'/><Ok/><Sleep msec='5'/></Sequence>
            safety-not-rechecked | <IfThenElse><Safe/><A/></IfThenElse>
            safety-not-rechecked | <Parallel><A/><Safe/></Parallel>
            safety-not-rechecked | <Fallback><Inverter><Safe/></Inverter><A/></Fallback>
            safety-not-rechecked | <Sequence><ReactiveSequence><Safe/><Ok/></ReactiveSequence><A/></Sequence>
                        | <ReactiveSequence><Safe/><Sequence><Safe/><A/></Sequence></ReactiveSequence>
                        | <ReactiveSequence><Sequence><Safe/><Ok/></Sequence><A/></ReactiveSequence>
                        | <ReactiveSequence><Fallback><Safe/><B/></Fallback><A/></ReactiveSequence>
                        | <Sequence><A/><Safe/></Sequence>
            restart-loop | <ReactiveSequence><A/><B/></ReactiveSequence>
            restart-loop | <ReactiveFallback><Timeout msec='5'><A/></Timeout><Ok/><Sleep msec='5'/></ReactiveFallback>
            while-skips | <Sequence><A _while='robot.ok'/><B/></Sequence>
            while-skips | <Sequence><Timeout msec='5'><Sequence><B/><A _while='robot.ok'/></Sequence></Timeout><Ok/><B/></Sequence>
                        | <Sequence><A _while='robot.ok'/><B _while='robot.ok'/></Sequence>
                        | <Sequence><B/><A _while='robot.ok'/><Ok/></Sequence>
                        | <Sequence><Sleep msec='5' _while='robot.ok'/><B/></Sequence>
                        | <Sequence><Fallback><A _while='robot.ok'/><B/></Fallback><B/></Sequence>
                        | <Sequence><ReactiveSequence><ScriptCondition code='robot.ok'/><A/></ReactiveSequence><B/></Sequence>
            restart-loop | <WhileDoElse><A/><B/></WhileDoElse>
                        | <ReactiveFallback><Sequence><Ok/><A/></Sequence><B/></ReactiveFallback>
                        | <ReactiveSequence><RunOnce><A/></RunOnce><B/></ReactiveSequence>
                        | <ReactiveSequence><A _skipIf='robot.done'/><B/></ReactiveSequence>
                        | <ReactiveSequence><A/><Ok/></ReactiveSequence>
            undeclared-leaf | <ReactiveSequence><Unknown/><B/></ReactiveSequence>
            static-condition | <ReactiveSequence><ScriptCondition code='1 == 1'/><A/></ReactiveSequence>
            static-condition | <Sequence><Script code='x := 1'/><ReactiveSequence><ScriptCondition code='x == 1'/><A/></ReactiveSequence></Sequence>
                        | <Sequence><Script code='x := 1'/><ReactiveSequence><ScriptCondition code='x == 1'/><A out='{x}'/></ReactiveSequence></Sequence>
                        | <Parallel><Script code='x := 1'/><ReactiveSequence><ScriptCondition code='x == 1'/><A/></ReactiveSequence></Parallel>
                        | <ReactiveSequence><ScriptCondition code='robot.battery > 5'/><A/></ReactiveSequence>
            could-be-switch | <Fallback><Precondition if='robot.m == 1'><A/></Precondition><Sequence><ScriptCondition code='robot.m==2'/><A/></Sequence><Precondition if='robot.m == 3'><B/></Precondition></Fallback>
                        | <Fallback><Precondition if='robot.m == 1'><A/></Precondition><Precondition if='robot.n == 2'><A/></Precondition><Precondition if='robot.m == 3'><B/></Precondition></Fallback>
            never-written | <A in='{x}'/>
            never-written | <Script code='x += 1'/>
            never-written | <Sequence><A out='{x}'/><SubTree ID='Reader'/></Sequence>
                        | <Sequence><SubTree ID='Writer' _autoremap='true'/><SubTree ID='Reader' x='{x}'/></Sequence>
                        | <SubTree ID='Reader' x='5'/>
                        | <Sequence><SetBlackboard output_key='order' value='1'/><A in='{order.bay}'/></Sequence>
                        | <SkipUnlessUpdated entry='x'><A in='{x}'/></SkipUnlessUpdated>
                        | <GoalUpdatedController><A/></GoalUpdatedController>
            """)
    void warnsOnlyWhereItShould(String code, String nodes) {
        assertThat(checked(nodes).diagnostics())
                .extracting(Diagnostic::code)
                .isEqualTo(Stream.ofNullable(code).toList());
    }

    @Test
    void anEntryThatIsSuppliedOrDeclaredIsNotMissed() {
        Programs.Checked checked = checked("<Sequence><A in='{order.bay}'/><SubTree ID='Reader'/></Sequence>");
        assertThat(checked.diagnostics(Set.of("other"))).hasSize(2);
        assertThat(checked.diagnostics(Set.of("order", "x")))
                .singleElement()
                .matches(found -> found.message().contains("Pass it as a port of 'Reader'"));
        assertThat(findings(check(
                        file("<A in='{x}'/>", LEAVES, palette("<SubTree ID='Main'><input_port name='x'/></SubTree>")))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            3 | 4 | 4  | <Sequence><Ok/><SubTree ID='Check'/></Sequence>
            2 | 4 | 2  | <Switch2 variable='1'><A/><A/><B/></Switch2>
            3 | 5 | 4  | <IfThenElse><Ok/><A/><Inverter><B/></Inverter></IfThenElse>
            2 | 2 | 3  | <Repeat num_cycles='9'><A/></Repeat>
            2 | 3 | 8  | <RecoveryNode number_of_retries='3'><A/><B/></RecoveryNode>
            """)
    void measuresTheTree(int depth, int nodes, long visits, String xml) {
        assertThat(checked(xml).shape()).isEqualTo(new TreeShape(depth, nodes, visits));
    }
}
