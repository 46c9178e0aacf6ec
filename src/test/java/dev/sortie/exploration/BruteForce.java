package dev.sortie.exploration;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Interruptions;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeState;
import dev.sortie.model.Command;
import dev.sortie.model.OnPreempt;
import dev.sortie.script.Values;
import dev.sortie.simulation.Scenario;
import dev.sortie.tree.Port;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Simulates every scenario of a {@link RandomCase}, each from its start, and shares no code with an exploration. A scenario
 * is made longer by one tick in every way, with each gap in milliseconds and each value of every signal, unless an earlier
 * one has led to the same checkpoint.
 */
final class BruteForce {
    private static final long FAR = 1_000_000;

    /** {@code script} has an entry for each start so far. */
    private record Prefix(Scenario scenario, List<Scenario.ActionRun> script, long now, ObservedRun run, String key) {}

    /** The rules that the shortest faulty scenarios break, and their number of ticks. */
    final Set<String> broken = new HashSet<>();

    long ticksToBreak;
    long simulations;
    final BitSet ran = new BitSet();

    private final RandomCase example;
    private final Program program;
    private final Map<String, Set<String>> sourcesByKey = new HashMap<>();
    private final Set<String> ending = new HashSet<>();

    BruteForce(RandomCase example, Program program) {
        this.example = example;
        this.program = program;
    }

    /** Returns false if it would take more simulations. */
    boolean run(long mostSimulations) {
        List<Prefix> level = Collections.singletonList(null);
        for (long ticks = 1; !level.isEmpty() && broken.isEmpty(); ticks++) {
            List<Prefix> next = new ArrayList<>();
            for (Prefix prefix : level) {
                extend(prefix, ticks, next);
                if (simulations > mostSimulations) {
                    return false;
                }
            }
            ticksToBreak = ticks;
            level = next;
        }
        return true;
    }

    /** Whether some scenario leads to where only a cancel can end the mission. */
    boolean hasDeadEnd() {
        Deque<String> open = new ArrayDeque<>(ending);
        while (!open.isEmpty()) {
            sourcesByKey.getOrDefault(open.pop(), Set.of()).stream()
                    .filter(ending::add)
                    .forEach(open::push);
        }
        return !ending.containsAll(sourcesByKey.keySet());
    }

    private void extend(Prefix prefix, long ticks, List<Prefix> next) {
        List<ObservedRun.Started> starts =
                prefix == null ? List.of() : List.copyOf(prefix.run().starts.values());
        boolean timed = prefix != null && Stream.of("msec", "interval", "hz").anyMatch(example::has);
        boolean unconfirmed = prefix != null && isUnconfirmed(prefix.script(), starts);
        List<Integer> sizes = new ArrayList<>(List.of(
                timed ? RandomCase.PERIOD : 1,
                example.cancel() && (prefix == null || !prefix.run().canceled) ? 2 : 1,
                example.has("<Finally") ? 2 : 1,
                unconfirmed ? 2 : 1,
                example.has("<Clear") ? 2 : 1,
                example.has("<Ready") ? 2 : 1,
                example.has("robot.level") ? 2 : 1));
        starts.forEach(start ->
                sizes.add(!start.open ? 1 : start.type.equals("Lift") && example.has("code='{code}'") ? 6 : 3));
        int all = sizes.stream().reduce(1, (a, b) -> a * b);
        for (int number = 0; number < all; number++) {
            int[] choice = new int[sizes.size()];
            for (int i = 0, rest = number; i < choice.length; rest /= sizes.get(i++)) {
                choice[i] = rest % sizes.get(i);
            }
            visit(prefix, simulate(prefix, ticks, starts, choice), choice[1] == 1, next);
        }
    }

    private void visit(Prefix prefix, Prefix longer, boolean byCancel, List<Prefix> next) {
        TreeState tree = longer.run().tree;
        String source = prefix == null ? "" : prefix.key();
        ran.or(longer.run().sent);
        broken.addAll(longer.run().broken(example.rules()));
        for (int id = 1; id <= program.size(); id++) {
            if (!ran.get(id)
                    && !(program.node(id) instanceof RemoteAction)
                    && tree.counters(id).ticks() > tree.counters(id).skipped()) {
                ran.set(id);
            }
        }
        if (tree.isOver()) {
            if (!byCancel) {
                ending.add(source);
            }
            return;
        }
        if (sourcesByKey.putIfAbsent(longer.key(), new HashSet<>()) == null) {
            next.add(longer);
        }
        if (!byCancel) {
            sourcesByKey.get(longer.key()).add(source);
        }
    }

    private Prefix simulate(Prefix prefix, long ticks, List<ObservedRun.Started> starts, int[] choice) {
        long now = prefix == null ? 0 : prefix.now() + RandomCase.PERIOD - choice[0];
        Scenario.ActionRun lasting = new Scenario.ActionRun(FAR, true, Map.of(), "", choice[2] * FAR);
        List<Scenario.ActionRun> script = new ArrayList<>();
        Map<String, List<Scenario.ActionRun>> actions = new HashMap<>();
        RandomCase.ACTIONS.forEach(type -> actions.put(type, new ArrayList<>()));
        for (int i = 0; i < starts.size(); i++) {
            ObservedRun.Started start = starts.get(i);
            Scenario.ActionRun run = start.open ? lasting : prefix.script().get(i);
            int ending = choice[7 + i] - 1;
            if (ending >= 0) {
                // The last way to end is a failure without outputs.
                Map<String, Object> outputs = ending == 4 ? Map.of() : Map.of("code", (double) (ending >> 1));
                run = new Scenario.ActionRun(now - start.atMs, ending == 0 || ending == 2, outputs, "", 0);
            } else if (choice[3] == 1 && start.haltedAt >= 0 && run.stopMs() == FAR) {
                run = new Scenario.ActionRun(FAR, true, Map.of(), "", now - start.haltedAt);
            }
            script.add(run);
            actions.get(start.type).add(run);
        }
        actions.values().forEach(runs -> runs.add(lasting));
        Scenario before = prefix == null ? null : prefix.scenario();
        List<Scenario.Write> telemetry = new ArrayList<>(before == null ? List.of() : before.telemetry());
        telemetry.add(new Scenario.Write(now, "Clear", choice[4] == 0));
        telemetry.add(new Scenario.Write(now, "Ready", choice[5] == 0));
        telemetry.add(new Scenario.Write(now, "level", (double) RandomCase.LEVELS.get(choice[6])));
        List<Long> times = new ArrayList<>(before == null ? List.of() : before.ticksAtMs());
        times.add(now);
        Scenario.Interventions earlier = before == null ? Scenario.Interventions.NONE : before.interventions();
        Scenario scenario = new Scenario(
                Values.ofEach(RandomCase.BLACKBOARD),
                RandomCase.PERIOD,
                ticks,
                actions,
                Map.of(),
                List.of(),
                telemetry,
                false,
                false,
                times,
                choice[1] == 0
                        ? earlier
                        : new Scenario.Interventions(
                                List.of(new Scenario.OperatorCommand(now, Command.CANCEL)),
                                List.of(),
                                OnPreempt.ASK,
                                List.of(),
                                null,
                                FAR));
        simulations++;
        ObservedRun run = new ObservedRun(program, scenario);
        script.addAll(Collections.nCopies(run.starts.size() - script.size(), lasting));
        return new Prefix(scenario, script, now, run, run.tree.isOver() ? "" : key(run, script, now));
    }

    private static boolean isUnconfirmed(List<Scenario.ActionRun> script, List<ObservedRun.Started> starts) {
        return IntStream.range(0, starts.size())
                .anyMatch(i -> starts.get(i).haltedAt >= 0 && script.get(i).stopMs() == FAR);
    }

    /** The checkpoint without its counts, with times and versions taken relative to the present, and the actions' past. */
    private String key(ObservedRun run, List<Scenario.ActionRun> script, long now) {
        TreeCheckpoint checkpoint = TreeCheckpoint.of(run.tree);
        StringBuilder key = new StringBuilder().append(run.tree.blackboard()).append(run.canceled);
        for (TreeCheckpoint.NodeState node : checkpoint.nodes()) {
            Map<String, Object> words = new TreeMap<>(requireNonNullElse(node.words(), Map.of()));
            words.computeIfPresent("deadline", (name, due) -> whole(due) < 0 ? "rung" : Math.max(0, whole(due) - now));
            words.computeIfPresent("run", (name, number) -> isLatest(run, whole(number)));
            words.remove("culprit");
            Port watched = program.definition(node.id()).ports().get("entry");
            if (watched != null && !node.type().equals("RestartOnChange")) {
                int slot = program.slot(program.resolve(node.id(), watched.text()));
                boolean seen = whole(words.getOrDefault("version", 0))
                        == run.tree.board().version(slot);
                words.remove("version");
                key.append(seen ? "seen" + node.id() + run.tree.board().get(slot) : "");
            }
            if (node.status() != null || !words.isEmpty() || node.cells() != null) {
                key.append(node.id()).append(node.status()).append(words).append(node.cells());
            }
        }
        Interruptions.Stored stored = checkpoint.interruptions();
        key.append(
                stored == null
                        ? ""
                        : Arrays.asList(stored.mode(), stored.wanted(), stored.rootResult(), stored.awaitsStops()));
        RandomCase.ACTIONS.forEach(
                type -> key.append(run.value("started." + type)).append(run.value("succeeded." + type)));
        return key.append(isUnconfirmed(script, List.copyOf(run.starts.values())))
                .toString();
    }

    private static boolean isLatest(ObservedRun run, long number) {
        String type = run.starts.get(number).type;
        return run.starts.entrySet().stream()
                .noneMatch(other ->
                        other.getKey() > number && other.getValue().type.equals(type));
    }

    private static long whole(Object number) {
        return ((Number) number).longValue();
    }
}
