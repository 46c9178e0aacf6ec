package dev.sortie.bench;

import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times the validation of trees of several shapes at 10,000 and 100,000 nodes, with nothing cached. */
public final class ValidationBenchmark {
    private static final NodeTypes TYPES = new NodeTypes(BuiltInNodes.all(), Map.of());
    private static final int NODES = 10_000;
    private static final int WARM_UP = 15;
    private static final int RUNS = 7;

    private ValidationBenchmark() {}

    public static void main(String[] args) {
        Map<String, IntFunction<String>> shapes = shapes();
        shapes.values().forEach(shape -> medianMillis(shape.apply(NODES), WARM_UP));
        System.out.printf("%-14s %14s %15s %7s%n", "shape", "10,000 nodes", "100,000 nodes", "ratio");
        shapes.forEach((name, shape) -> {
            double small = medianMillis(shape.apply(NODES), RUNS);
            double large = medianMillis(shape.apply(10 * NODES), RUNS);
            System.out.printf(Locale.ROOT, "%-14s %11.1f ms %12.1f ms %7.1f%n", name, small, large, large / small);
        });
    }

    private static Map<String, IntFunction<String>> shapes() {
        Map<String, IntFunction<String>> shapes = new LinkedHashMap<>();
        shapes.put("wide", nodes -> file(each(nodes, i -> "<Action ID='Go' to='bay " + i + "'/>"), ""));
        shapes.put(
                "deep",
                nodes -> file(
                        each(
                                nodes / 400,
                                i -> "<ReactiveSequence><Condition ID='Ok' _safety='true'/>".repeat(200)
                                        + "<Action ID='Go'/>" + "</ReactiveSequence>".repeat(200)),
                        ""));
        shapes.put(
                "scripts",
                nodes -> file(each(nodes, i -> "<Script code='v" + i + " := v" + (i + 1) + " * 2 + 1'/>"), ""));
        shapes.put(
                "subtrees",
                nodes -> file(
                        each(nodes / 2, i -> "<SubTree ID='T" + i + "' to='{goal}'/>"),
                        each(
                                nodes / 2,
                                i -> "<BehaviorTree ID='T" + i + "'><Action ID='Go' to='{to}'/></BehaviorTree>")));
        shapes.put(
                "nested",
                nodes -> file(
                        each(nodes / 400, i -> "<SubTree ID='T0' _autoremap='true'/>"),
                        each(
                                        133,
                                        i -> "<BehaviorTree ID='T" + i + "'><Sequence><Go to='{goal}'/><SubTree ID='T"
                                                + (i + 1) + "' _autoremap='true'/></Sequence></BehaviorTree>")
                                + "<BehaviorTree ID='T133'><Go/></BehaviorTree>"));
        shapes.put(
                "palette",
                nodes -> file(
                        each(nodes, i -> "<Leaf" + i + " to='1'/>"),
                        "<TreeNodesModel>"
                                + each(
                                        nodes / 2,
                                        i -> "<Action ID='Leaf" + 2 * i
                                                + "'><input_port name='to' type='int'/></Action>")
                                + "</TreeNodesModel>"));
        shapes.put(
                "warnings",
                nodes -> file(
                        each(
                                nodes / 5,
                                i -> "<Sequence><Condition ID='Ok' _safety='true'/><ReactiveSequence><Sleep msec='{a"
                                        + i + "}'/><Sleep msec='5'/></ReactiveSequence></Sequence>"),
                        ""));
        return shapes;
    }

    private static double medianMillis(String xml, int runs) {
        double[] millis = new double[runs];
        for (int run = 0; run < runs; run++) {
            long began = System.nanoTime();
            new Programs(TYPES).check(Sources.of(xml), Target.VALIDATION).require();
            millis[run] = (System.nanoTime() - began) / 1e6;
        }
        Arrays.sort(millis);
        return millis[runs / 2];
    }

    private static String each(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private static String file(String nodes, String sections) {
        return "<root BTCPP_format='4' main_tree_to_execute='Main'><BehaviorTree ID='Main'><Sequence>" + nodes
                + "</Sequence></BehaviorTree>" + sections + "</root>";
    }
}
