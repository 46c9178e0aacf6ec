package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which each action can end: in success or failure, with each choice of the outputs that something reads. */
final class ActionOutcomes {
    private static final int MAX_OF_A_NODE = 4096;

    /** {@code values} are the outputs as the node takes them. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Outcome(
            boolean success,
            Map<String, @Nullable Object> outputs,
            @Nullable Object[] values) {}

    private final Environment environment;
    private final Program program;
    private final Outcome[][] byNode;

    ActionOutcomes(Environment environment) {
        this.environment = environment;
        program = environment.program;
        byNode = new Outcome[program.size() + 1][];
        Map<Integer, Map<String, List<@Nullable Object>>> listed = listedByNode();
        for (RemoteAction action : environment.actions) {
            Map<String, List<@Nullable Object>> given = listed.getOrDefault(action.id(), Map.of());
            Map<String, List<@Nullable Object>> onSuccess = new TreeMap<>(given);
            for (Port port : outputPorts(action)) {
                if (!given.containsKey(port.name()) && port.model().direction() != PortModel.Direction.UNDECLARED) {
                    onSuccess.put(port.name(), unlisted(action, port));
                }
            }
            // A robot or a service may report outputs with a failure too. A question that fails has no answer.
            Stream<Outcome> failures = Stream.concat(
                    outcomes(action, false, given),
                    action instanceof AskOperator
                            ? Stream.empty()
                            : outcomes(action, false, onSuccess)
                                    .filter(failure -> !given.keySet()
                                            .containsAll(failure.outputs().keySet())));
            byNode[action.id()] =
                    Stream.concat(outcomes(action, true, onSuccess), failures).toArray(Outcome[]::new);
        }
    }

    Outcome[] of(RemoteAction action) {
        return byNode[action.id()];
    }

    /** A node's name goes before its type. */
    private Map<Integer, Map<String, List<@Nullable Object>>> listedByNode() {
        Map<Integer, Map<String, List<@Nullable Object>>> listed = new HashMap<>();
        environment.exploration.outputs().forEach((name, ports) -> {
            Set<String> connected = new TreeSet<>();
            for (RemoteAction action : Environment.called(program, name)) {
                Map<String, List<@Nullable Object>> own =
                        listed.computeIfAbsent(action.id(), unused -> new TreeMap<>());
                for (Port port : outputPorts(action)) {
                    List<@Nullable Object> values = ports.get(port.name());
                    connected.add(port.name());
                    if (values != null && !(name.equals(action.type()) && own.containsKey(port.name()))) {
                        own.put(port.name(), values);
                    }
                }
            }
            for (String port : ports.keySet()) {
                if (!connected.contains(port)) {
                    throw Refusal.invalid("No " + Values.describe(name) + " in the tree writes an output "
                            + Values.describe(port) + " to an entry." + Spelling.choice(port, connected));
                }
            }
        });
        return listed;
    }

    private List<Port> outputPorts(RemoteAction action) {
        return program.definition(action.id()).ports().values().stream()
                .filter(port -> port.key() != null && port.model().direction().writes())
                .toList();
    }

    /** All values if they are few. Otherwise one, which stands for all as long as the entry is only passed on. */
    private List<@Nullable Object> unlisted(RemoteAction action, Port port) {
        EntryName entry = program.resolve(action.id(), requireNonNull(port.key()));
        Integer slot = program.slot(entry);
        int[] others = IntStream.rangeClosed(1, program.size())
                .filter(id -> slot != null && program.mayTouch(id, slot) && !onlyWrites(id, entry))
                .toArray();
        boolean inRule = environment.rules.reads(entry);
        if (others.length == 0 && !inRule) {
            return Collections.singletonList(null);
        }
        Object options = program.definition(action.id()).literal(AskOperator.OPTIONS);
        if (action instanceof AskOperator && options instanceof List<?> answers && !answers.isEmpty()) {
            return List.copyOf(answers);
        }
        Object example = switch (port.model().type()) {
            case BOOLEAN -> true;
            case TEXT, SCRIPT -> "0";
            case STATUS -> "SUCCESS";
            case LIST, TEXTS, INTEGERS, NUMBERS, BOOLEANS -> Values.of(List.of());
            case ANY, INTEGER, UNSIGNED, NUMBER -> 0.0;
        };
        if (port.model().type() == PortType.BOOLEAN) {
            return List.of(true, false);
        }
        if (inRule || !IntStream.of(others).allMatch(id -> passesOn(id, entry, example))) {
            environment.doubts.add("The output '" + port.name() + "' of '" + action.type()
                    + "' can change what happens. List its values under 'outputs'.");
        }
        return List.of(example);
    }

    private boolean onlyWrites(int id, EntryName entry) {
        return program.node(id) instanceof RemoteAction
                && !guardsRead(id, entry)
                && portsInto(id, entry)
                        .noneMatch(port -> port.model().direction().reads())
                && portsInto(id, entry).findAny().isPresent();
    }

    /** Whether a node only hands the whole entry to the robot, which it will do with this value. */
    private boolean passesOn(int id, EntryName entry, Object value) {
        return program.node(id).getClass() == RemoteAction.class
                && !guardsRead(id, entry)
                && portsInto(id, entry)
                        .allMatch(port -> entry.equals(program.resolve(id, requireNonNull(port.key())))
                                && takes(port.model().type(), value));
    }

    private boolean takes(PortType type, Object value) {
        try {
            type.convert(value, program.constants());
            return true;
        } catch (ScriptException unfit) {
            return false;
        }
    }

    private Stream<Port> portsInto(int id, EntryName entry) {
        return program.definition(id).ports().values().stream()
                .filter(port -> port.key() != null && leadsInto(program.resolve(id, port.key()), entry));
    }

    private boolean guardsRead(int id, EntryName entry) {
        return program.definition(id).attributes().guards().values().stream()
                .flatMap(script -> Stream.concat(script.reads().stream(), script.writes().stream()))
                .anyMatch(name -> leadsInto(program.resolve(id, name), entry));
    }

    static boolean leadsInto(EntryName name, EntryName entry) {
        return name.scope() == entry.scope()
                && (name.key().equals(entry.key()) || name.key().startsWith(entry.key() + "."));
    }

    private Stream<Outcome> outcomes(RemoteAction action, boolean success, Map<String, List<@Nullable Object>> ports) {
        List<Map<String, @Nullable Object>> choices = List.of(Map.of());
        for (Map.Entry<String, List<@Nullable Object>> port : ports.entrySet()) {
            if ((long) choices.size() * port.getValue().size() > MAX_OF_A_NODE) {
                throw Refusal.invalid("The outputs of '" + action.type() + "' have more than the limit of "
                        + MAX_OF_A_NODE + " combinations.");
            }
            List<Map<String, @Nullable Object>> longer = new ArrayList<>();
            for (Map<String, @Nullable Object> choice : choices) {
                for (Object value : port.getValue()) {
                    Work.count(2L * HeapSize.MAP + (choice.size() + 1L) * HeapSize.MAP_ENTRY);
                    Map<String, @Nullable Object> outputs = new TreeMap<>(choice);
                    outputs.compute(port.getKey(), (name, unused) -> value);
                    longer.add(outputs);
                }
            }
            choices = longer;
        }
        return choices.stream().map(outputs -> new Outcome(success, outputs, action.outputs(outputs)));
    }
}
