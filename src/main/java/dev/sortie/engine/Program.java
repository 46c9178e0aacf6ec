package dev.sortie.engine;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Measured;
import dev.sortie.script.Values;
import dev.sortie.tree.MainInputs;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled tree: immutable, and shared by all its missions. */
public final class Program implements Measured {
    /**
     * A node, and what is known about it that a tick does not need.
     *
     * @param touches the slots that it reads or writes; null if it may be any
     */
    record NodeInfo(
            Node node,
            NodeDefinition definition,
            int parent,
            Scope scope,
            @Nullable List<Integer> touches,
            List<Layout.Field> fields,
            boolean pure) {}

    private static final int OWN_BYTES = 2000;

    final Node root;
    final Alarms alarms;
    final Interruptions.@Nullable Nodes interruptible;
    final int[] watchedSlots;

    private final boolean hasSafetyCondition;
    private final long heapBytes;
    private final String name;
    private final MainInputs inputs;
    private final NodeInfo[] nodes;
    private final Layout layout;
    private final Map<String, Object> constants;
    private final List<String> actionTypes;
    private final Set<String> nodeTypes;
    private final Map<String, NodeKind> robotLeaves;
    private final Map<String, Integer> telemetry = new TreeMap<>();

    /** Compiles the main tree {@code name}. Throws {@link InvalidTreeException} for what only shows once it is expanded. */
    public Program(String name, NodeDefinition definition, MainInputs inputs, NodeTypes types) {
        Compiler compiler = new Compiler(definition, types);
        this.name = name;
        nodes = compiler.nodes;
        root = nodes[1].node();
        layout = compiler.layout;
        this.inputs = inputs;
        inputs.defaults()
                .forEach((key, value) -> layout.initialValues.put(layout.allocate(Scope.MAIN.resolve(key)), value));
        constants = types.constants();
        actionTypes = actions().map(RemoteAction::type).distinct().toList();
        nodeTypes = Collections.unmodifiableSet(compiler.nodeTypes);
        robotLeaves = Collections.unmodifiableMap(compiler.robotLeaves);
        watchedSlots = layout.watched.stream().toArray();
        alarms = new Alarms(nodes(Alarm.class));
        interruptible = Interruptions.Nodes.of(this);
        hasSafetyCondition = definition.firstSafetyCondition() != null;
        for (int slot = 0; slot < layout.entries.size(); slot++) {
            EntryName entry = layout.entries.get(slot);
            if (entry.scope() == EntryName.TELEMETRY) {
                telemetry.put(entry.key(), slot);
            }
        }
        heapBytes = OWN_BYTES
                + layout.bytes()
                + Values.bytesOfEach(inputs.defaults())
                + (long) (telemetry.size() + robotLeaves.size() + layout.initialValues.size()) * 2 * HeapSize.MAP_ENTRY
                + NodeDefinition.bytesBelow(List.of(definition), types.models());
    }

    public String name() {
        return name;
    }

    public MainInputs inputs() {
        return inputs;
    }

    /** The number of nodes. Their ids run from 1 to this. */
    public int size() {
        return nodes.length - 1;
    }

    public Node node(int id) {
        return nodes[id].node();
    }

    public NodeDefinition definition(int id) {
        return nodes[id].definition();
    }

    /** Whether {@code id} is {@code top} or lies below it. */
    boolean contains(int top, int id) {
        return id >= top && id < top + definition(top).size();
    }

    /** The parent's id, or zero for the root. */
    public int parent(int id) {
        return nodes[id].parent();
    }

    /** The node's path as BehaviorTree.CPP writes it: the subtrees above it, then its name or type and id. */
    public String path(int id) {
        Deque<String> parts = new ArrayDeque<>();
        for (int node = id; node != EntryName.MAIN; node = nodes[node].scope().id()) {
            NodeDefinition definition = definition(node);
            boolean named = !definition.name().equals(definition.model().id());
            parts.push(named ? definition.name() : definition.name() + "::" + node);
        }
        return String.join("/", parts);
    }

    /** The entry that {@code key} stands for in the given node's tree. */
    public EntryName resolve(int id, String key) {
        return nodes[id].scope().resolve(key);
    }

    /** In the order of their ids. */
    public Stream<RemoteAction> actions() {
        return nodes(RemoteAction.class);
    }

    /** The nodes of a class, in the order of their ids. */
    <T> Stream<T> nodes(Class<T> type) {
        return Arrays.stream(nodes, 1, nodes.length)
                .map(NodeInfo::node)
                .filter(type::isInstance)
                .map(type::cast);
    }

    /** The types of all {@link RemoteAction} nodes. */
    public List<String> actionTypes() {
        return actionTypes;
    }

    /** The built-in and plug-in types that it uses. */
    public Set<String> nodeTypes() {
        return nodeTypes;
    }

    /** The leaves that a robot must offer. */
    public Map<String, NodeKind> robotLeaves() {
        return robotLeaves;
    }

    /** The telemetry keys that the tree reads. */
    public Set<String> telemetryKeys() {
        return Collections.unmodifiableSet(telemetry.keySet());
    }

    public boolean hasSafetyCondition() {
        return hasSafetyCondition;
    }

    public Map<String, Object> constants() {
        return constants;
    }

    @Override
    public long heapBytes() {
        return heapBytes;
    }

    /** About how many bytes one mission's state takes at first. */
    public long stateBytes() {
        return (long) nodes.length * (1 + Character.BYTES * Counters.STRIDE)
                + (long) (layout.words + layout.keptAnswers) * Long.BYTES
                + (long) layout.cells * Integer.BYTES
                + (long) layout.entries.size() * (Double.BYTES + 2 * Integer.BYTES);
    }

    /** The entry's slot on the blackboard, or null if no node names it. */
    public @Nullable Integer slot(EntryName name) {
        return layout.find(name);
    }

    /** The keys of the main tree's entries that nodes name. */
    public List<String> mainEntryKeys() {
        return layout.entries.stream()
                .filter(entry -> entry.scope() == EntryName.MAIN)
                .map(EntryName::key)
                .toList();
    }

    /** Whether a node or one of its guards may read or write a slot. */
    public boolean mayTouch(int id, int slot) {
        List<Integer> touches = nodes[id].touches();
        return touches == null || touches.contains(slot);
    }

    /** Whether some node notices that a slot was written, whatever its value. */
    public boolean isWatched(int slot) {
        return layout.watched.get(slot);
    }

    /** Whether some node chooses entries while it runs. */
    public boolean choosesEntries() {
        return Arrays.stream(nodes, 1, nodes.length).anyMatch(node -> node.touches() == null);
    }

    NodeInfo info(int id) {
        return nodes[id];
    }

    Layout layout() {
        return layout;
    }

    @Nullable
    Integer telemetrySlot(String key) {
        return telemetry.get(key);
    }
}
