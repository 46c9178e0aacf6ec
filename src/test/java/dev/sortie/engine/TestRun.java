package dev.sortie.engine;

import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.script.Values;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** One mission of a small tree, ticked by hand. Drive and Lift are a robot's actions, Clear its condition. */
public final class TestRun {
    private static final String PALETTE = """
            <Action ID="Drive"><input_port name="goal"/><output_port name="result"/></Action>
            <Action ID="Lift">
              <input_port name="height" type="double"/><input_port name="tries" type="unsigned int"/>
              <input_port name="gently" type="bool"/><input_port name="label" type="std::string"/>
              <input_port name="stops" type="std::vector&lt;int&gt;"/><output_port name="load" type="int"/>
            </Action>
            <Condition ID="Clear"/>
            <Condition ID="Above" script="robot.battery > level"><input_port name="level" type="double"/></Condition>
            """;

    public final Program program;
    public final RecordedCommands commands = new RecordedCommands();
    public TreeState state;
    private final Ticker ticker = new Ticker();

    /** {@code body} is the main tree's root node, which further BehaviorTree elements may follow. */
    public TestRun(String body, NodeType... plugIns) {
        int others = body.contains("<BehaviorTree") ? body.indexOf("<BehaviorTree") : body.length();
        String xml = "<root BTCPP_format='4' main_tree_to_execute='Main'><BehaviorTree ID='Main'>"
                + body.substring(0, others) + "</BehaviorTree>" + body.substring(others) + "<TreeNodesModel>" + PALETTE
                + "</TreeNodesModel></root>";
        NodeTypes types = new NodeTypes(
                Stream.concat(BuiltInNodes.all().stream(), Stream.of(plugIns)).toList(), Map.of("HIGH", 3.0));
        program = new Programs(types).check(Sources.of(xml), Target.VALIDATION).require();
        state = new TreeState(program, commands, true);
    }

    /** Writes the entries of a JSON object. */
    public TestRun write(String json) {
        state.write(values(json));
        return this;
    }

    public String tick() {
        return tickAt(state.now());
    }

    public String tickAt(long time) {
        return Status.name(ticker.tick(state, time));
    }

    /** Ticks often enough for a mission that changes nothing to find that out. */
    public boolean settles() {
        for (int i = 0; i < 3; i++) {
            tick();
        }
        return state.isSettled();
    }

    public void finish(int id, boolean success, String outputs, String message) {
        ((RemoteAction) program.node(id)).finish(state, success, values(outputs), message);
    }

    /** The commands since the last call. */
    public List<String> sent() {
        List<String> sent = List.copyOf(commands.log);
        commands.log.clear();
        return sent;
    }

    private static Map<String, Object> values(String json) {
        return Values.ofEach(
                JsonMapper.shared().readValue(json.replace('\'', '"'), new TypeReference<Map<String, Object>>() {}));
    }
}
