package dev.sortie.testing;

import dev.sortie.script.Values;
import dev.sortie.tree.TreeLimits;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Trees and values that come to a given share of one of the limits in docs/limits.md. */
public final class LargeInputs {
    /** Keeps a mission running. */
    public static final String WAIT = "<Sleep msec='100000000'/>";

    private static final int NODES = TreeLimits.MAX_NODES;

    /** Twenty nodes, none of which waits. */
    private static final String KINDS = """
            <Parallel success_count='1'><ReactiveFallback><Inverter><AlwaysSuccess/></Inverter>
            <Timeout msec='{t}' _skipIf='1'><Delay delay_msec='1'><RetryUntilSuccessful num_attempts='2'>
            <AskOperator question='{q}'/></RetryUntilSuccessful></Delay></Timeout><AlwaysSuccess/></ReactiveFallback>
            <Switch2 variable='{v}' case_1='a' case_2='b' _skipIf='1'><RunOnce><ScriptCondition code='v == 1'/></RunOnce>
            <RecoveryNode><SetBlackboard output_key='k' value='1'/><UnsetBlackboard key='k'/></RecoveryNode>
            <RoundRobin><RateController><Repeat num_cycles='2'><AlwaysFailure/></Repeat></RateController></RoundRobin>
            </Switch2></Parallel>""";

    private final double share;

    public LargeInputs(double share) {
        this.share = share;
    }

    public int of(long limit) {
        return (int) (share * (double) limit);
    }

    /** Files that load without a robot, by what is large in them. */
    public Map<String, Supplier<String>> trees() {
        Map<String, Supplier<String>> trees = new LinkedHashMap<>();
        int weight = of(TreeLimits.MAX_WEIGHT);
        int scripts = weight / 60_000;
        trees.put("plain nodes", () -> file("<AlwaysSuccess/>".repeat(of(NODES))));
        trees.put("named nodes with ports", () -> file(each(of(NODES), i -> "<Sleep name='n" + i + "' msec='0'/>")));
        trees.put("a script in each node", () -> file(each(of(NODES), i -> "<Script code='v" + i + " := 2 * 1'/>")));
        trees.put(
                "guards", () -> file(each(of(NODES), i -> "<AlwaysSuccess _skipIf='1 > 2' _post='a := " + i + "'/>")));
        trees.put("many kinds of node", () -> file(KINDS.repeat(of(NODES) / 20)));
        trees.put(
                "nodes from subtrees",
                () -> file(
                        "<SubTree ID='T' a='{b}' c='1'/>".repeat(of(NODES) / 102),
                        tree("T", "<Sequence>" + "<Script code='a := c + 1'/>".repeat(100) + "</Sequence>")));
        trees.put(
                "depth",
                () -> file(("<ForceSuccess>".repeat(450) + "<AlwaysSuccess/>" + "</ForceSuccess>".repeat(450))
                        .repeat(of(NODES) / 451)));
        trees.put(
                "elements",
                () -> file(
                        "<AlwaysSuccess/>",
                        each(of(TreeLimits.MAX_ELEMENTS) / 2, i -> tree("T" + i, "<AlwaysSuccess/>"))));
        trees.put(
                "attributes",
                () -> file(
                        ("<SubTree ID='T'" + each(900, i -> " p" + i + "='{a}'") + "/>").repeat(weight / 19 / 900),
                        tree("T", "<AlwaysSuccess/>")));
        trees.put(
                "a palette's defaults",
                () -> file(
                        "<Ok/>".repeat(weight / 18 / 180),
                        "<TreeNodesModel><Condition ID='Ok' script='p1 == 1'>"
                                + each(180, i -> "<input_port name='p" + i + "' type='int' default='1'/>")
                                + "</Condition></TreeNodesModel>"));
        trees.put(
                "long names",
                () -> file(each(
                        of(TreeLimits.MAX_CHARACTERS) / 930, i -> "<AlwaysSuccess name='" + name(i, 900) + "'/>")));
        trees.put(
                "one comment", () -> file("<AlwaysSuccess/><!--" + "x".repeat(of(TreeLimits.MAX_CHARACTERS)) + "-->"));
        trees.put(
                "entries",
                () -> file(each(
                        of(TreeLimits.MAX_ENTRIES) / 1000,
                        i -> script(each(1000, j -> "v" + (i * 1000 + j) + ":=1;")))));
        trees.put("long paths of fields", () -> file(each(weight / 940, i -> script("1 || v" + i + ".a".repeat(450)))));
        trees.put("scripts that assign", () -> file(each(scripts, i -> script("a:=1;".repeat(11_800) + i))));
        trees.put(
                "scripts that nest",
                () -> file(each(scripts, i -> script("a:=1;" + ("a" + "+a".repeat(230) + ";").repeat(127) + i))));
        trees.put(
                "scripts of literals",
                () -> file(each(scripts, i -> script(each(8400, j -> (100_000 + j + i) + ";")))));
        trees.put(
                "JSON literals",
                () -> file(each(
                        2,
                        i -> "<SetBlackboard output_key='a' value='json:" + list("{\"x\":1.5}", weight / 2 / 25)
                                + "'/>")));
        trees.put(
                "list literals",
                () -> file(each(
                        2,
                        i -> "<LoopString _skipIf='1' value='{v}' queue='" + "a;".repeat(weight / 2 / 9)
                                + "'><AlwaysFailure/></LoopString>")));
        return trees;
    }

    /** JSON of one value each, by what is large in it. */
    public Map<String, Supplier<String>> values() {
        int weight = of(Values.MAX_WEIGHT);
        Map<String, Supplier<String>> values = new LinkedHashMap<>();
        values.put("small objects", () -> list("{\"x\":1.5}", weight / 25));
        values.put("numbers", () -> list("1.5", weight / 8));
        values.put("whole numbers with a point", () -> list("1000.0", weight / 8));
        values.put("short texts", () -> list("\"a\"", weight / 9));
        values.put("nested lists", () -> list("[".repeat(56) + "1" + "]".repeat(56), weight / 8 / 57));
        values.put("one wide object", () -> "{" + join(weight / 23, i -> "\"k" + (100_000 + i) + "\":1.5") + "}");
        values.put(
                "objects that all differ",
                () -> "[" + join(weight / 31, i -> "{\"k" + (100_000 + i) + "\":1.5}") + "]");
        values.put("text", () -> "\"" + "x".repeat(weight) + "\"");
        values.put("Chinese text", () -> "\"" + "\u8def".repeat(weight) + "\"");
        return values;
    }

    /** A path of this many points, at 27 characters each. */
    public static String path(int points) {
        return "[" + join(points, i -> "{\"x\":" + (100 + i % 900) + ".125,\"y\":1" + (i % 90 + 10) + ".375}") + "]";
    }

    public static String list(String item, int count) {
        return "[" + join(count, i -> item) + "]";
    }

    public static String name(int number, int length) {
        return StringUtils.rightPad("n" + number, length, 'x');
    }

    public static String script(String code) {
        return "<Script code='" + code + "'/>";
    }

    /** The main tree runs the nodes, and then waits. */
    public static String file(String nodes, String... sections) {
        return "<root BTCPP_format='4' main_tree_to_execute='Main'>"
                + tree("Main", "<Sequence>" + nodes + WAIT + "</Sequence>") + String.join("", sections) + "</root>";
    }

    public static String tree(String id, String top) {
        return "<BehaviorTree ID='" + id + "'>" + top + "</BehaviorTree>";
    }

    public static String each(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
    }

    public static String join(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(","));
    }

    /** A LIF file with a row of nodes, which at the full share is about as long as a body may be. */
    public String layout() {
        int nodes = of(60_000);
        String node =
                "{'nodeId':'n%d','mapId':'m','nodePosition':{'x':%<d,'y':0.5},'vehicleTypeNodeProperties':[{'vehicleTypeId':'t'}]},";
        String edge =
                "{'edgeId':'e%d','startNodeId':'n%<d','endNodeId':'n%d','vehicleTypeEdgeProperties':[{'vehicleTypeId':'t','maxSpeed':1}]},";
        return ("{'layouts':[{'nodes':[" + each(nodes, node::formatted) + "],'edges':["
                        + each(nodes - 1, i -> edge.formatted(i, i + 1)) + "]}]}")
                .replace(",]", "]")
                .replace('\'', '"');
    }
}
