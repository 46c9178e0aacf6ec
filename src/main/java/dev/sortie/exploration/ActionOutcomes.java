package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.script.Values;
import dev.sortie.simulation.ScriptedQuestion;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
            @Nullable Object[] values) {
        static Outcome of(RemoteAction action, boolean success, Map<String, @Nullable Object> outputs) {
            return new Outcome(success, outputs, action.outputs(outputs));
        }
    }

    private final Environment environment;
    private final Program program;
    private final EntryUses uses;
    private final Outcome[][] byNode;

    ActionOutcomes(Environment environment) {
        this.environment = environment;
        program = environment.program;
        uses = new EntryUses(program);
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
            Stream<Outcome> all;
            if (action instanceof HttpRequest call) {
                all = CallOutcomes.of(
                        call, given.getOrDefault(HttpRequest.STATUS, List.of()), onSuccess.get(HttpRequest.RESPONSE));
            } else if (action instanceof AskOperator) {
                // It fails only by its timeout, which the node itself keeps.
                all = Stream.of(answered(
                        action, outcomes(action, true, onSuccess).toArray(Outcome[]::new), literalOptions(action)));
            } else {
                all = Stream.concat(outcomes(action, true, onSuccess), outcomes(action, false, orNone(onSuccess)));
            }
            byNode[action.id()] = all.toArray(Outcome[]::new);
        }
    }

    /** For an action that runs in this state. */
    Outcome[] of(RemoteAction action, TreeState state) {
        Outcome[] outcomes = byNode[action.id()];
        return action instanceof AskOperator ? answered(action, outcomes, optionsInEntry(action, state)) : outcomes;
    }

    /** Those whose answers a question with these options takes. If there is none, one for each option. */
    private static Outcome[] answered(RemoteAction question, Outcome[] outcomes, List<String> options) {
        Outcome[] taken = Stream.of(outcomes)
                .filter(outcome -> {
                    Object answer = outcome.outputs().get(AskOperator.ANSWER);
                    return answer == null || options.isEmpty() || options.contains(Values.text(answer));
                })
                .toArray(Outcome[]::new);
        return taken.length > 0
                ? taken
                : options.stream()
                        .map(option -> Outcome.of(question, true, Map.of(AskOperator.ANSWER, option)))
                        .toArray(Outcome[]::new);
    }

    private List<String> literalOptions(RemoteAction question) {
        return options(program.definition(question.id()).literal(AskOperator.OPTIONS));
    }

    private List<String> optionsInEntry(RemoteAction question, TreeState state) {
        Port port = program.definition(question.id()).ports().get(AskOperator.OPTIONS);
        Object value =
                port == null || port.key() == null ? null : state.read(program.resolve(question.id(), port.key()));
        return value == null || !uses.takes(PortType.TEXTS, value)
                ? List.of()
                : options(PortType.TEXTS.convert(value, program.constants()));
    }

    private static List<String> options(@Nullable Object value) {
        return value == null ? List.of() : AskOperator.options(Map.of(AskOperator.OPTIONS, value));
    }

    /** Each listed answer must suit one of the questions that it is listed for. */
    private void checkAnswers(List<RemoteAction> called, List<@Nullable Object> answers) {
        if (called.stream()
                .allMatch(action ->
                        action instanceof AskOperator && !literalOptions(action).isEmpty())) {
            Set<String> options = new LinkedHashSet<>();
            called.forEach(question -> options.addAll(literalOptions(question)));
            answers.stream().filter(Objects::nonNull).forEach(answer -> ScriptedQuestion.checkAnswer(answer, options));
        }
    }

    /** A robot that fails may report all of its outputs, some or none. */
    private static Map<String, List<@Nullable Object>> orNone(Map<String, List<@Nullable Object>> ports) {
        Map<String, List<@Nullable Object>> optional = new TreeMap<>();
        ports.forEach((port, values) -> {
            List<@Nullable Object> all = new ArrayList<>(values);
            all.removeIf(Objects::isNull);
            all.add(0, null);
            optional.put(port, all);
        });
        return optional;
    }

    /** A node's name goes before its type. */
    private Map<Integer, Map<String, List<@Nullable Object>>> listedByNode() {
        Map<Integer, Map<String, List<@Nullable Object>>> listed = new HashMap<>();
        environment.exploration.outputs().forEach((name, ports) -> {
            Set<String> connected = new TreeSet<>();
            List<RemoteAction> called = Environment.called(program, name);
            checkAnswers(called, ports.getOrDefault(AskOperator.ANSWER, List.of()));
            for (RemoteAction action : called) {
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
                .filter(id -> slot != null && program.mayTouch(id, slot) && !uses.onlyWrites(id, entry))
                .toArray();
        boolean inRule = environment.rules.reads(entry);
        if (others.length == 0 && !inRule) {
            return Collections.singletonList(null);
        }
        if (action instanceof AskOperator && !literalOptions(action).isEmpty()) {
            return List.copyOf(literalOptions(action));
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
        if (inRule || !IntStream.of(others).allMatch(id -> uses.passesOn(id, entry, example))) {
            environment.doubts.add("The output '" + port.name() + "' of '" + action.type()
                    + "' can change what happens. List its values under 'outputs'.");
        }
        return List.of(example);
    }

    private Stream<Outcome> outcomes(RemoteAction action, boolean success, Map<String, List<@Nullable Object>> ports) {
        List<Map<String, @Nullable Object>> choices = List.of(Map.of());
        for (Map.Entry<String, List<@Nullable Object>> port : ports.entrySet()) {
            checkCount(action, (long) choices.size() * port.getValue().size());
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
        return choices.stream().map(outputs -> Outcome.of(action, success, outputs));
    }

    static void checkCount(RemoteAction action, long combinations) {
        if (combinations > MAX_OF_A_NODE) {
            throw Refusal.invalid("The outputs of '" + action.type() + "' have more than the limit of " + MAX_OF_A_NODE
                    + " combinations.");
        }
    }
}
