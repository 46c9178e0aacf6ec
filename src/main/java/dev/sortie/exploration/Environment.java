package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.RemoteAction;
import dev.sortie.script.Values;
import dev.sortie.simulation.BoundScenario;
import dev.sortie.simulation.Scenario;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A tree as it is loaded for an exploration, and all that can happen to it before a tick. */
final class Environment {
    private static final List<@Nullable Object> TRUE_OR_FALSE = List.of(true, false);

    /**
     * A telemetry key or a condition, and the values that it can have.
     *
     * @param slot null if only rules read it
     * @param readers the nodes that may read it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Signal(
            String key,
            boolean isCondition,
            List<@Nullable Object> values,
            @Nullable Integer slot,
            int[] readers) {}

    final Exploration exploration;
    final Program program;
    final List<RemoteAction> actions;

    /** In the order in which a tick comes to them. */
    final List<Signal> signals = new ArrayList<>();

    /** A scenario that loads the tree as it is explored. Each of its scripts has one entry, which declares outputs. */
    final Scenario template;

    final RuleSet rules;
    final ActionOutcomes outcomes;

    /** Why a whole search would still not show that the rules hold, in sentences. */
    final Set<String> doubts = new LinkedHashSet<>();

    final List<Diagnostic> diagnostics = new ArrayList<>();

    /** Throws {@link InvalidTreeException}, or a {@link Refusal} if the exploration names what the tree lacks. */
    Environment(Programs programs, Sources sources, Exploration exploration) {
        this.exploration = exploration;
        // With nothing scripted, the robot's leaves show as stand-ins, each of the kind that the files give it.
        Set<String> keys = Set.copyOf(exploration.telemetry().keySet());
        Program bare = programs.check(sources, new Target(Target.Mode.DRY_RUN, Map.of(), keys))
                .forMission()
                .require();
        bare.inputs().requireIn(exploration.blackboard());
        template = template(bare);
        BoundScenario bound = BoundScenario.of(programs, sources, template);
        program = bound.program();
        actions = program.actions().toList();
        diagnostics.addAll(bound.diagnostics());
        warnOfGuesses(bare);
        template.conditions().keySet().forEach(key -> signals.add(signal(key, true, TRUE_OR_FALSE)));
        exploration.telemetry().forEach((key, values) -> signals.add(signal(key, false, values)));
        signals.sort(Comparator.comparingInt(signal -> signal.readers().length == 0 ? 0 : signal.readers()[0]));
        rules = new RuleSet(this);
        outcomes = new ActionOutcomes(this);
        doubtTelemetry();
        doubtSharedConditions(() -> programs.check(sources, new Target(Target.Mode.DRY_RUN_WITH_TELEMETRY, Map.of())));
    }

    /** The actions of a type or, if there is no such type, of a name. */
    static List<RemoteAction> called(Program program, String name) {
        boolean isType = program.actionTypes().contains(name);
        return program.actions()
                .filter(action -> name.equals(
                        isType ? action.type() : program.definition(action.id()).name()))
                .toList();
    }

    static Set<String> actionNames(Program program) {
        Set<String> names = new TreeSet<>(program.actionTypes());
        program.actions()
                .forEach(action -> names.add(program.definition(action.id()).name()));
        return names;
    }

    private Scenario template(Program bare) {
        Map<String, Map<String, @Nullable Object>> outputs = new TreeMap<>();
        bare.actionTypes().forEach(type -> outputs.put(type, new TreeMap<>()));
        exploration.outputs().forEach((name, ports) -> {
            List<RemoteAction> called = called(bare, name);
            if (called.isEmpty()) {
                throw Refusal.invalid("'outputs' names " + Values.describe(name) + ", which the tree does not have."
                        + Spelling.choice(name, actionNames(bare)));
            }
            called.forEach(action -> ports.keySet()
                    .forEach(port -> requireNonNull(outputs.get(action.type())).put(port, null)));
        });
        Set<String> guards = GuardLeaves.of(bare, exploration);
        outputs.keySet().removeAll(guards);
        Map<String, List<Scenario.ActionRun>> scripts = new TreeMap<>();
        outputs.forEach((type, ports) -> scripts.put(type, List.of(new Scenario.ActionRun(1, true, ports, "", 0))));
        Map<String, List<Scenario.Change>> conditions = new TreeMap<>();
        standIns(bare)
                .filter(node -> node.model().kind() == NodeKind.CONDITION
                        || guards.contains(node.model().id()))
                .forEach(node -> conditions.put(node.model().id(), List.of()));
        List<Scenario.Write> telemetry = exploration.telemetry().keySet().stream()
                .filter(key -> !conditions.containsKey(key))
                .map(key -> new Scenario.Write(0, key, null))
                .toList();
        return new Scenario(
                exploration.blackboard(),
                exploration.tickPeriodMs(),
                1,
                scripts,
                conditions,
                List.of(),
                telemetry,
                true,
                true,
                List.of(),
                Scenario.Interventions.NONE);
    }

    private static Stream<NodeDefinition> standIns(Program program) {
        return IntStream.rangeClosed(1, program.size())
                .mapToObj(program::definition)
                .filter(node -> node.model().has(NodeModel.Trait.STAND_IN));
    }

    private Signal signal(String key, boolean isCondition, List<@Nullable Object> values) {
        if (!isCondition && template.conditions().containsKey(key)) {
            throw Refusal.invalid("'telemetry' lists " + Values.describe(key)
                    + ", which a palette defines by a script. List the telemetry that the script reads.");
        }
        Integer slot = program.slot(new EntryName(EntryName.TELEMETRY, key));
        int[] readers = slot == null
                ? new int[0]
                : IntStream.rangeClosed(1, program.size())
                        .filter(id -> program.mayTouch(id, slot))
                        .toArray();
        return new Signal(key, isCondition, values, slot, readers);
    }

    private void warnOfGuesses(Program bare) {
        Set<String> seen = new HashSet<>();
        standIns(bare)
                .filter(node -> node.model().has(NodeModel.Trait.UNDECLARED)
                        && seen.add(node.model().id()))
                .forEach(node -> diagnostics.add(new Diagnostic(
                        Diagnostic.Severity.WARNING,
                        "undeclared-leaf",
                        node.place().file(),
                        node.place().line(),
                        node.name(),
                        "No palette declares '" + node.model().id() + "', so it is explored as " + guess(node))));
    }

    private String guess(NodeDefinition undeclared) {
        return template.conditions().containsKey(undeclared.model().id())
                ? "a condition, which a reactive control expects there. If it is an action, declare it."
                : "an action that writes only the ports under 'outputs'. If it is a condition, declare it, or list it"
                        + " under 'telemetry' with true and false.";
    }

    private void doubtTelemetry() {
        Set<String> listed = signals.stream().map(Signal::key).collect(Collectors.toSet());
        List<String> unlisted = program.telemetryKeys().stream()
                .filter(key -> !listed.contains(key) && !listed.contains(StringUtils.substringBefore(key, '.')))
                .filter(key -> listed.stream().noneMatch(field -> field.startsWith(key + ".")))
                .toList();
        if (!unlisted.isEmpty()) {
            doubts.add("The tree reads telemetry whose values are not listed: " + Spelling.list(unlisted)
                    + ". List them under 'telemetry', with null for none.");
        }
    }

    /** A condition has one value in a tick, but a palette's script can give its nodes different ones. */
    private void doubtSharedConditions(Supplier<Programs.Checked> withScripts) {
        Map<String, Integer> firstUses = new HashMap<>();
        Set<Integer> laterUses = new TreeSet<>();
        for (int id = 1; id <= program.size(); id++) {
            NodeDefinition node = program.definition(id);
            if (template.conditions().containsKey(node.model().id())) {
                Integer first = firstUses.putIfAbsent(node.model().id(), id);
                if (first != null && !portTexts(first).equals(portTexts(id))) {
                    laterUses.add(id);
                }
            }
        }
        Program scripted = laterUses.isEmpty() ? null : withScripts.get().program();
        for (int id : laterUses) {
            if (scripted == null || scripted.definition(id).attributes().condition() != null) {
                doubts.add("'" + program.definition(id).model().id() + "' is used with different ports."
                        + " List the values of the telemetry that its script reads.");
            }
        }
    }

    private Map<String, Object> portTexts(int id) {
        Map<String, Object> texts = new HashMap<>();
        program.definition(id)
                .ports()
                .forEach((name, port) ->
                        texts.put(name, port.key() == null ? port.text() : program.resolve(id, port.key())));
        return texts;
    }
}
