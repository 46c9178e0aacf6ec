package dev.sortie.engine;

import static java.util.Objects.requireNonNull;

import dev.sortie.memory.Frozen;
import dev.sortie.script.Expression;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.tree.Guard;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a node is compiled from: its ports with their slots resolved, its children, and room for its state. */
public final class NodeContext {

    private static final int BYTES_OF_A_WORDS_NOTE = 32;

    final int id;
    final int parent;
    final List<Node> children;

    private final NodeDefinition definition;
    private final Scope scope;
    private final Compiler compiler;
    private final Layout layout;
    private final ScopeNames names;
    private final Set<Integer> touched = new LinkedHashSet<>(4);

    private final Map<String, Input> inputs = new HashMap<>();
    private final Map<String, Code> codes = new HashMap<>();
    private final Map<String, Layout.Field> fields = new LinkedHashMap<>();

    private boolean touchesAny;

    NodeContext(int id, int parent, NodeDefinition definition, Scope scope, List<Node> children, Compiler compiler) {
        this.id = id;
        this.parent = parent;
        this.definition = definition;
        this.scope = scope;
        this.children = children;
        this.compiler = compiler;
        layout = compiler.layout;
        names = new ScopeNames(scope, compiler.constants(), this::touch, compiler.declared, layout::count);
    }

    public NodeDefinition definition() {
        return definition;
    }

    public Map<String, Object> constants() {
        return compiler.constants();
    }

    /** Reserves a number in each mission's state, zero at first. Checkpoints know it by {@code name}. */
    public int word(String name) {
        return reserve(name, Layout.Kind.NUMBER, layout.words++);
    }

    /** Reserves a word that the node sets whenever it starts, so that an exploration may forget it between runs. */
    public int runWord(String name) {
        int word = word(name);
        layout.runWords.add(new Layout.RunWord(id, word));
        count(BYTES_OF_A_WORDS_NOTE);
        return word;
    }

    /** Reserves a word for a version of a {@linkplain #watch watched} entry, which the node only compares for equality. */
    public int versionWord(String name, Reference entry) {
        int word = word(name);
        layout.versionWords.add(new Layout.VersionWord(word, entry));
        count(BYTES_OF_A_WORDS_NOTE);
        return word;
    }

    /** Reserves a word that holds a {@link Status}, IDLE at first. Checkpoints store the status's name. */
    public int statusWord(String name) {
        return reserve(name, Layout.Kind.STATUS, layout.words++);
    }

    /** Reserves a JSON value in each mission's state, null at first. */
    public int cell(String name) {
        return reserve(name, Layout.Kind.CELL, layout.cells++);
    }

    public Input input(String port) {
        return inputs.computeIfAbsent(port, unused -> {
            Port given = definition.ports().get(port);
            if (given == null) {
                return new Input(model(port), null, null, constants());
            }
            Reference entry = given.key() == null ? null : entry(given.key());

            return new Input(given.model(), given.literal(), entry, constants());
        });
    }

    public Output output(String port) {
        Port given = definition.ports().get(port);
        if (given == null || given.key() == null) {
            return new Output(model(port), Output.UNCONNECTED, constants());
        }
        return new Output(given.model(), names.write(given.key()), constants());
    }

    public Code code(String port) {
        return codes.computeIfAbsent(port, unused -> {
            Port given = definition.ports().get(port);
            Script script = given == null ? null : given.script();
            touchesAny |= script == null;
            return script == null ? new Code(null, input(port), scope) : new Code(script.compile(names), null, scope);
        });
    }

    /** A port that gives the key of an entry. With {@code ownOnly}, keys that lead out of this tree give none. */
    public Key key(String port, boolean ownOnly) {
        Input input = input(port);
        touchesAny |= input.literal() == null;
        return new Key(input, scope, ownOnly, this::touch);
    }

    /** An entry or, with the prefix {@code robot.}, a telemetry value. */
    public Reference entry(String name) {
        return names.read(name);
    }

    /** The entry that a port names, with or without braces, for a node that compares its versions. */
    public Reference watch(String port) {
        Port given = requireNonNull(definition.ports().get(port));
        Reference entry = given.key() != null
                ? requireNonNull(input(port).entry())
                : entry(given.text().strip());
        touched.forEach(layout.watched::set);
        layout.watchers.set(id);
        return entry;
    }

    Reference telemetry(String key) {
        return Reference.toEntry(Reference.TELEMETRY + key, touch(new EntryName(EntryName.TELEMETRY, key)));
    }

    boolean isWritable(Port port) {
        return port.key() != null && scope.resolve(port.key()).scope() != EntryName.TELEMETRY;
    }

    @Nullable
    Expression guard(Guard guard) {
        Script script = definition.attributes().guards().get(guard);
        return script == null ? null : script.compile(names);
    }

    /** As in BehaviorTree.CPP, naming an entry in a port declares it, so that {@code =} may give it its first value. */
    void declarePorts() {
        for (Port port : definition.ports().values()) {
            if (port.key() != null && isWritable(port)) {
                layout.declared.set(layout.allocate(scope.resolve(port.key())));
            }
        }
    }

    void count(long bytes) {
        layout.count(bytes);
    }

    int keptAnswer() {
        return layout.keptAnswers++;
    }

    /** The slots that the node reads or writes, or null if it chooses entries while it runs. */
    @Nullable
    List<Integer> touchedSlots() {
        return touchesAny ? null : Frozen.list(touched);
    }

    List<Layout.Field> fields() {
        return List.copyOf(fields.values());
    }

    private int reserve(String name, Layout.Kind kind, int index) {
        if (fields.put(name, new Layout.Field(name, kind, index)) != null) {
            throw new IllegalArgumentException(definition.model().id() + " reserves '" + name + "' twice");
        }
        return index;
    }

    private int touch(EntryName name) {
        int slot = layout.allocate(name);
        touched.add(slot);
        return slot;
    }

    private PortModel model(String port) {
        return requireNonNull(definition.model().port(port), () -> "The model has no port " + port);
    }
}
