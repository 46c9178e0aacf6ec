package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.StateCodec;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Values;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Sources;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Tries every way that a tree can go, and says whether some rules hold in all of them. */
public final class Explorer {
    private static final int MAX_LISTED = 500;
    private static final int MAX_DOUBTS = 10;

    private final Programs programs;

    public Explorer(Programs programs) {
        this.programs = programs;
    }

    /**
     * Blocks until the search is over. The result's scenarios lack the tree; see {@link ExplorationResult#withTree}. Throws
     * {@link InvalidTreeException}, a {@link Refusal} if a rule or a name does not fit the tree, and {@link ScriptException}
     * for a value that the blackboard does not take.
     */
    public ExplorationResult explore(Sources sources, Exploration exploration, SearchLimits limits) {
        ResultParts parts = new ResultParts(new Environment(programs, sources, exploration), new SearchBudget(limits));
        try (BreadthFirstSearch search = new BreadthFirstSearch(parts.environment, limits, parts.budget)) {
            parts.search = search;
            int state = search.run();
            return state == StateTable.NONE ? parts.unbroken(search) : parts.broken(search, state, sources);
        } catch (SearchCut | StateCodec.Opaque cut) {
            return parts.of(ExplorationResult.Verdict.UNKNOWN, String.valueOf(cut.getMessage()));
        }
    }

    /** Gathers the parts of a result. */
    private final class ResultParts {
        final Environment environment;
        final SearchBudget budget;

        @Nullable
        BreadthFirstSearch search;

        private @Nullable String rule;
        private @Nullable Map<String, Object> scenario;
        private @Nullable SimulationResult run;
        private @Nullable List<SimulationResult.NodePlace> neverRuns;
        private ExplorationResult.@Nullable DeadEnd neverEnds;

        ResultParts(Environment environment, SearchBudget budget) {
            this.environment = environment;
            this.budget = budget;
        }

        ExplorationResult broken(BreadthFirstSearch finished, int state, Sources sources) {
            Witness witness = new Witness(environment, finished, state);
            witness.addStep(state, tick -> tick.brokenRule != null);
            Scenario shown = witness.scenario();
            rule = requireNonNull(finished.expander().brokenRule);
            scenario = ScenarioBody.of(shown);
            run = new Simulator(programs, Simulator.BUDGET).run(sources, shown);
            String complaint = StringUtils.stripEnd(finished.expander().complaint(), ".");
            return of(
                    ExplorationResult.Verdict.BROKEN,
                    "The rule " + Values.describe(rule) + " is broken at tick " + (shown.maxTicks() - 1) + ": "
                            + complaint + "."
                            + (rule.equals(Exploration.ERROR) && !environment.doubts.isEmpty() ? " " + doubts() : ""));
        }

        ExplorationResult unbroken(BreadthFirstSearch finished) {
            environment.actions.forEach(
                    action -> finished.whyNeverSent(action.id()).ifPresent(reason -> doubtUnsent(action, reason)));
            if (!environment.doubts.isEmpty()) {
                return of(ExplorationResult.Verdict.UNKNOWN, doubts());
            }
            neverRuns = neverRuns(finished);
            BitSet deadEnds = finished.deadEnds();
            if (!deadEnds.isEmpty()) {
                // A scenario has at least one tick, and if the first state is a dead end then so is the second.
                int nearest = Math.max(1, deadEnds.nextSetBit(0));
                Scenario way = new Witness(environment, finished, nearest).scenario();
                finished.expander().load(finished.table.snapshot(), nearest);
                neverEnds = new ExplorationResult.DeadEnd(
                        deadEnds.cardinality(), innermostRunning(finished.expander().state), ScenarioBody.of(way));
            }
            return of(
                    ExplorationResult.Verdict.HOLDS,
                    environment.rules.checks.isEmpty()
                            ? "No error can occur."
                            : "Every rule holds, and no error can occur.");
        }

        private String doubts() {
            return environment.doubts.stream().limit(MAX_DOUBTS).collect(Collectors.joining(" "));
        }

        ExplorationResult of(ExplorationResult.Verdict verdict, String message) {
            return new ExplorationResult(
                    verdict,
                    message,
                    search == null ? 0 : search.table.size(),
                    search == null ? 0 : search.transitions(),
                    budget.elapsedNanos(),
                    rule,
                    scenario,
                    run == null ? null : run.commands(),
                    run == null ? null : run.status(),
                    neverRuns,
                    neverEnds,
                    environment.diagnostics);
        }

        /** Rules would hold only because the tree never gets to do its work. */
        private void doubtUnsent(RemoteAction action, String reason) {
            environment.doubts.add("'" + action.type()
                    + "' is never sent, so nothing that it leads to was tried. A mission would fail it at "
                    + environment.program.definition(action.id()).place() + ", as "
                    + StringUtils.stripEnd(Strings.CS.removeStart(reason, "not sent: "), ".")
                    + ". Give its inputs under 'blackboard', or list the 'outputs' that write them.");
        }

        private List<SimulationResult.NodePlace> neverRuns(BreadthFirstSearch finished) {
            Program program = environment.program;
            BitSet ran = new BitSet();
            // Children come before their parents in this order.
            for (int id = program.size(); id >= 1; id--) {
                if (ran.get(id) || finished.hasRun(id)) {
                    ran.set(id);
                    ran.set(program.parent(id));
                }
            }
            return places(id -> !ran.get(id) && (id == 1 || ran.get(program.parent(id))));
        }

        private List<SimulationResult.NodePlace> innermostRunning(TreeState state) {
            BitSet parents = new BitSet();
            IntStream.rangeClosed(1, environment.program.size())
                    .filter(id -> state.status(id) == Status.RUNNING)
                    .forEach(id -> parents.set(environment.program.parent(id)));
            return places(id -> state.status(id) == Status.RUNNING && !parents.get(id));
        }

        private List<SimulationResult.NodePlace> places(IntPredicate wanted) {
            return IntStream.rangeClosed(1, environment.program.size())
                    .filter(wanted)
                    .limit(MAX_LISTED)
                    .mapToObj(id -> SimulationResult.NodePlace.of(environment.program, id))
                    .toList();
        }
    }
}
