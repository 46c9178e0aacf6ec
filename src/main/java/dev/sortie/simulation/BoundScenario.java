package dev.sortie.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.RemoteAction;
import dev.sortie.script.Values;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Place;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.xml.Findings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A scenario, and the tree as it is loaded for it. Every name in the scenario stands for something in the tree. */
public final class BoundScenario {
    private static final Pattern MENTIONED_TYPE = Pattern.compile("<([^\\s<>/]+)|\\bID\\s*=\\s*[\"']([^\"'<]*)");
    private static final int LETTERS_FOR_A_TYPO = 5;
    private static final int MAX_UNUSED = 500;

    private final Scenario scenario;
    private final Programs.Checked checked;
    private final Program program;
    private final List<Diagnostic> unusedScripts = new ArrayList<>();

    private BoundScenario(Scenario scenario, Programs.Checked checked) {
        this.scenario = scenario;
        this.checked = checked;
        program = checked.require();
    }

    /** Throws {@link InvalidTreeException}, or a {@link Refusal} if the scenario names what the tree lacks. */
    public static BoundScenario of(Programs programs, Sources sources, Scenario scenario) {
        BoundScenario bound = new BoundScenario(scenario, programs.check(sources, scenario.target()));
        Map<String, Set<String>> namedTypes = new TreeMap<>();
        bound.program.actions().forEach(action -> {
            for (String name : names(bound.program, action, scenario)) {
                namedTypes.computeIfAbsent(name, unused -> new TreeSet<>()).add(action.type());
            }
        });
        BoundScenario loaded = namedTypes.isEmpty()
                ? bound
                : new BoundScenario(scenario, programs.check(sources, scenario.target(namedTypes)));
        loaded.checkLeaves(
                sources, namedTypes.keySet(), programs.types().models().keySet());
        loaded.checkOutputs();
        loaded.checkTelemetry();
        return loaded;
    }

    public Program program() {
        return program;
    }

    /** The key in the scenario's actions that scripts a node: its path, else its name, else its type. Null for none. */
    static @Nullable String scriptOf(Program program, RemoteAction action, Scenario scenario) {
        List<String> names = names(program, action, scenario);
        return !names.isEmpty() ? names.get(0) : scenario.actions().containsKey(action.type()) ? action.type() : null;
    }

    /** The loader's warnings, and one for each node that is left out although others of its type are scripted. */
    public List<Diagnostic> diagnostics() {
        Set<String> supplied = new HashSet<>(scenario.blackboard().keySet());
        scenario.writes().forEach(write -> supplied.add(write.key()));
        Stream<Diagnostic> leftOut = program.actions()
                .filter(action ->
                        program.robotLeaves().containsKey(action.type()) && scriptOf(program, action, scenario) == null)
                .map(action -> program.definition(action.id()).place())
                .distinct()
                .limit(Findings.MAX_OF_A_SEVERITY)
                .map(place ->
                        warning("stand-in", place, "'" + place.node() + "' is not simulated and succeeds at once."));
        // A mission is refused for a missing input, whatever is written later. A simulation only warns of it.
        Stream<Diagnostic> missing =
                program.inputs().missingFrom(scenario.blackboard()).stream().map(Diagnostic::asWarning);
        return Stream.of(checked.diagnostics(supplied).stream(), missing, leftOut, unusedScripts.stream())
                .flatMap(found -> found)
                .toList();
    }

    private static Diagnostic warning(String code, Place place, String message) {
        return new Diagnostic(Diagnostic.Severity.WARNING, code, place.file(), place.line(), place.node(), message);
    }

    private static List<String> names(Program program, RemoteAction action, Scenario scenario) {
        if (program.actionTypes().containsAll(scenario.actions().keySet())) {
            return List.of();
        }
        return Stream.of(
                        program.path(action.id()),
                        program.definition(action.id()).name())
                .filter(name -> scenario.actions().containsKey(name)
                        && !program.actionTypes().contains(name))
                .toList();
    }

    private Stream<NodeDefinition> definitions() {
        return IntStream.rangeClosed(1, program.size()).mapToObj(program::definition);
    }

    /**
     * One scenario may serve several trees. So a name that this tree lacks is accepted if the files know it elsewhere,
     * or if nothing is left that it could have been meant for.
     */
    private void checkLeaves(Sources sources, Set<String> nodeNames, Set<String> builtIn) {
        Set<String> actionTypes = Set.copyOf(program.actionTypes());
        List<String> unused = Stream.concat(
                        scenario.actions().keySet().stream()
                                .filter(key -> !actionTypes.contains(key) && !nodeNames.contains(key)),
                        scenario.conditions().keySet().stream()
                                .filter(key -> !program.telemetryKeys().contains(key)))
                .toList();
        if (unused.isEmpty()) {
            return;
        }
        Set<String> elsewhere = sources.files().values().stream()
                .flatMap(text -> MENTIONED_TYPE.matcher(text).results())
                .map(found -> requireNonNullElse(found.group(1), found.group(2)))
                .filter(Set.copyOf(unused)::contains)
                .collect(Collectors.toSet());
        boolean anyLeftOut = definitions().anyMatch(node -> node.model().has(NodeModel.Trait.STAND_IN))
                || program.actions().anyMatch(action -> scriptOf(program, action, scenario) == null);
        Set<String> actionNames = unscriptedNames(true);
        Set<String> conditionNames = unscriptedNames(false);
        for (String key : unused) {
            String field = scenario.actions().containsKey(key) ? "'actions'" : "'conditions'";
            if (builtIn.contains(key) && elsewhere.contains(key)) {
                throw Refusal.invalid(field + " names '" + key + "', which is built in and cannot be scripted there.");
            }
            if (!elsewhere.contains(key)) {
                Set<String> known = scenario.actions().containsKey(key) ? actionNames : conditionNames;
                String complaint = field + " names " + Values.describe(key) + ", which the tree does not have.";
                if (anyLeftOut
                        || unusedScripts.size() == MAX_UNUSED
                        || !Spelling.hint(key, known).isEmpty()) {
                    throw Refusal.invalid(complaint + Spelling.choice(key, known));
                }
                unusedScripts.add(warning("unused-script", program.definition(1).place(), complaint));
            }
        }
    }

    private Set<String> unscriptedNames(boolean ofActions) {
        Set<String> known = new TreeSet<>(ofActions ? program.actionTypes() : program.telemetryKeys());
        definitions()
                .filter(node -> node.model().has(NodeModel.Trait.ROBOT))
                .filter(node -> node.model().has(NodeModel.Trait.UNDECLARED)
                        || ofActions == (node.model().kind() == NodeKind.ACTION))
                .forEach(node -> known.addAll(List.of(
                        node.model().id(),
                        ofActions ? node.name() : node.model().id())));
        known.removeAll((ofActions ? scenario.actions() : scenario.conditions()).keySet());
        return known;
    }

    /** A robot may report more than a tree uses, so only a name that is all but one that the tree waits for is refused. */
    private void checkOutputs() {
        Map<String, Set<String>> connected = new TreeMap<>();
        program.actions().forEach(action -> {
            String key = scriptOf(program, action, scenario);
            if (key != null) {
                program.definition(action.id()).ports().values().stream()
                        .filter(port ->
                                port.key() != null && port.model().direction().writes())
                        .forEach(port -> connected
                                .computeIfAbsent(key, unused -> new TreeSet<>())
                                .add(port.name()));
            }
        });
        connected.forEach((key, ports) -> refuseTypos(
                requireNonNull(scenario.actions().get(key)).stream()
                        .flatMap(run -> run.outputs().keySet().stream())
                        .collect(Collectors.toSet()),
                ports,
                "No " + Values.describe(key) + " in the tree has the output "));
    }

    private void checkTelemetry() {
        Set<String> read = new TreeSet<>(program.telemetryKeys());
        if (!scenario.telemetry().isEmpty()) {
            definitions()
                    .map(NodeDefinition::model)
                    .filter(model -> model.has(NodeModel.Trait.STAND_IN)
                            && (model.kind() == NodeKind.CONDITION || model.has(NodeModel.Trait.UNDECLARED)))
                    .forEach(model -> read.add(model.id()));
            refuseTypos(checked.recipe().target().telemetry(), read, "The tree reads no telemetry ");
        }
    }

    private static void refuseTypos(Set<String> given, Set<String> used, String complaint) {
        List<String> missing =
                used.stream().filter(name -> !given.contains(name)).toList();
        given.stream()
                .filter(name -> !used.contains(name))
                .limit(Spelling.MAX_CANDIDATES)
                .forEach(name -> {
                    String meant = Spelling.nearest(name, missing, name.length() / LETTERS_FOR_A_TYPO);
                    // Numbered names are alike on purpose.
                    if (meant != null && StringUtils.getDigits(meant).equals(StringUtils.getDigits(name))) {
                        throw Refusal.invalid(complaint + Values.describe(name) + ". Did you mean '" + meant + "'?");
                    }
                });
    }
}
