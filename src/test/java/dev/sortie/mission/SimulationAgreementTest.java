package dev.sortie.mission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.common.Json;
import dev.sortie.history.Log;
import dev.sortie.history.SimulationLog;
import dev.sortie.model.Command;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.Submission;
import dev.sortie.request.JsonBody;
import dev.sortie.request.SimulationRequest;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.RandomTrees;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.testing.Client;
import dev.sortie.testing.Logs;
import dev.sortie.tree.Sources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/**
 * Runs random trees as missions and as simulations, with the same robot and operator. For more, pass {@code -Dtrees=N}.
 */
class SimulationAgreementTest {
    private static final int TREES = Integer.getInteger("trees", 250);
    private static final List<String> ACTIONS = List.of("Drive", "Lift");
    private static final Pattern WAIT = Pattern.compile("(msec|_ms)=([\"'])(\\d+)");
    private static final long END = 60_000;

    @Test
    void aMissionAndItsSimulationGiveTheSameCommands() {
        Map<String, Integer> tally = new TreeMap<>();
        for (long seed = Long.getLong("seed", 0); tally.getOrDefault("compared", 0) < TREES; seed++) {
            RandomGenerator random = new SplittableRandom(seed);
            String xml = tree(random, seed % 2 == 0);
            Scenario scenario = scenario(seed, 1, 0);
            SimulationResult simulated = simulate(xml, scenario);
            // A mission is ticked at other moments. A tree that counts ticks, or a race of a few milliseconds, proves
            // nothing.
            if (outlasting(simulated, 0).size() == outlasting(simulated, 10).size()
                    && outline(simulated).equals(outline(simulate(xml, scenario(seed, 3, 20))))
                    && outline(simulated).equals(outline(simulate(xml, scenario(seed, 2, -20))))) {
                compare("seed " + seed + ": " + xml, xml, scenario, simulated);
                tally.merge("compared", 1, Integer::sum);
                tally.merge(simulated.status(), 1, Integer::sum);
            } else {
                tally.merge("depends on timing", 1, Integer::sum);
            }
        }
        LoggerFactory.getLogger(getClass()).warn("{}", tally);
        assertThat(tally).containsKeys("SUCCESS", "FAILURE", "CANCELED", "PAUSED");
        assertThat(tally.getOrDefault("depends on timing", 0)).isLessThan(TREES / 4);
    }

    @Test
    void aSimulationHasTheLogOfItsMission() {
        String xml =
                Client.tree("<Finally><Sequence><Script code='n := 1'/><Charged/><Drive to='{n}'/><Drive/></Sequence>"
                        + "<Lift/></Finally>");
        Scenario scenario =
                JsonBody.read("""
                {"actions": {"Drive": [{"ms": 1000}], "Lift": [{"ms": 500, "status": "FAILURE"}]},
                 "telemetry": [{"key": "Charged", "value": true}], "cancelAtMs": 1500}
                """.getBytes(UTF_8), SimulationRequest.class).scenario();
        World world = World.started();
        List<Map<String, Object>> real = log(world, run(world, xml, scenario, scenario.actions()));
        List<Map<String, Object>> simulated = simulate(xml, scenario).log();
        // A robot takes time to confirm a stop, so only the lines of each type are in the same order.
        for (String type : List.of("node", "blackboard", "telemetry", "action")) {
            assertThat(lines(simulated, type)).isNotEmpty().containsExactlyInAnyOrderElementsOf(lines(real, type));
        }
        assertThat(lines(simulated, "state"))
                .extracting(line -> line.get("state"))
                .containsExactly("RUNNING", "CANCELING", "CANCELED");
    }

    private static List<Map<String, Object>> lines(List<Map<String, Object>> log, String type) {
        return log.stream()
                .filter(line -> line.get("type").equals(type))
                .<Map<String, Object>>map(line -> {
                    Map<String, Object> timeless = new TreeMap<>(line);
                    timeless.keySet().removeAll(Set.of("tick", "timeMs", "at", "id"));
                    return timeless;
                })
                .toList();
    }

    private static void compare(String name, String xml, Scenario scenario, SimulationResult simulated) {
        World world = World.started();
        // The robot never hears of an action that is halted in the tick that starts it, so it skips that entry of its
        // script.
        Map<String, List<Scenario.ActionRun>> script = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        Set<SimulationResult.Command> sent = Collections.newSetFromMap(new IdentityHashMap<>());
        sent.addAll(outlasting(simulated, 0));
        for (SimulationResult.Command start : starts(simulated)) {
            List<Scenario.ActionRun> runs = scenario.actions().get(start.start());
            Scenario.ActionRun run = runs.get(Math.min(counts.merge(start.start(), 1, Integer::sum), runs.size()) - 1);
            if (sent.contains(start)) {
                script.computeIfAbsent(start.start(), type -> new ArrayList<>()).add(run);
            }
        }
        String id = run(world, xml, scenario, script);
        String about = name + "\n" + scenario.interventions() + scenario.telemetry() + "\n" + simulated.commands();
        assertThat(world.robot().runs.values().stream()
                        .filter(run -> run.start.missionId().equals(id))
                        .map(run -> run.start.type() + new TreeMap<>(run.start.inputs())))
                .as(about)
                .containsExactlyElementsOf(received(simulated));
        assertThat(commands(log(world, id))).as(about).isEqualTo(commands(simulated.log()));
        assertThat(world.state(id).name()).as(about).isEqualTo(lastState(simulated));
        assertThat(Json.canonical(world.view(id).blackboard()))
                .as(about)
                .isEqualTo(Json.canonical(simulated.blackboard()));
    }

    private static Object lastState(SimulationResult result) {
        List<Map<String, Object>> states = lines(result.log(), "state");
        return states.get(states.size() - 1).get("state");
    }

    /** Submits the mission, and plays the scenario's robot, operator and urgent missions. */
    private static String run(
            World world, String xml, Scenario scenario, Map<String, List<Scenario.ActionRun>> script) {
        world.faults.delay = () -> 0;
        world.commitMillis = () -> 0;
        ModelRobot robot = world.robot();
        Scenario.Interventions plan = scenario.interventions();
        Supplier<Scenario.ActionRun> latest = () -> {
            List<String> types = robot.startedTypes();
            String type = types.get(types.size() - 1);
            List<Scenario.ActionRun> runs = type.equals("Dock")
                    ? List.of(new Scenario.ActionRun(plan.preemptions().get(0).ms(), true, Map.of(), "", 0))
                    : script.getOrDefault(type, scenario.actions().get(type));
            return runs.get(Math.min(Collections.frequency(types, type), runs.size()) - 1);
        };
        robot.actionMillis = () -> latest.get().ms();
        robot.succeeds = () -> latest.get().succeeds();
        scenario.telemetry().forEach(write -> world.after(write.atMs(), () -> robot.set(write.key(), write.value())));
        MissionOptions options = new MissionOptions(plan.cleanupTimeoutMs(), plan.onPreempt(), null, false, null);
        Submission submission = World.mission(xml, World.ROBOT, 0, false, plan.timeoutMs(), null)
                .with(options, null);
        String id = world.await(world.fleet().submit(submission))
                .mission()
                .summary()
                .id();
        plan.commands()
                .forEach(given -> world.after(given.atMs(), () -> {
                    var unused = world.fleet().command(id, given.command(), "operator");
                }));
        plan.preemptions()
                .forEach(urgent -> world.after(urgent.atMs(), () -> {
                    var unused = world.fleet().submit(World.mission("<Dock/>", World.ROBOT, 1, true, null, null));
                }));
        world.run(END);
        return id;
    }

    @SuppressWarnings("unchecked")
    private static List<Map<String, Object>> log(World world, String id) {
        List<Map<String, Object>> lines = new ArrayList<>();
        Log log = world.history().log(id, Logs.ALL_LINES);
        for (byte[] piece; (piece = log.next()) != null; ) {
            new String(piece, UTF_8).lines().forEach(line -> lines.add(Json.read(line, Map.class)));
        }
        return lines;
    }

    private static List<String> commands(List<Map<String, Object>> log) {
        return log.stream()
                .filter(line -> "started".equals(line.get("phase")) || "halted".equals(line.get("phase")))
                .map(line -> line.get("phase") + " " + line.get("node") + " " + line.get("inputs"))
                .toList();
    }

    private static List<Object> outline(SimulationResult result) {
        return List.of(result.status(), commands(result.log()), received(result), result.blackboard());
    }

    private static List<SimulationResult.Command> starts(SimulationResult result) {
        return result.commands().stream()
                .filter(command -> command.start() != null)
                .toList();
    }

    private static List<String> received(SimulationResult result) {
        return outlasting(result, 0).stream()
                .map(start -> start.start() + new TreeMap<>(requireNonNullElse(start.inputs(), Map.of())))
                .toList();
    }

    /** The starts that are not halted in their own tick, or in so many after it. */
    private static List<SimulationResult.Command> outlasting(SimulationResult result, int ticks) {
        List<SimulationResult.Command> starts = new ArrayList<>();
        for (SimulationResult.Command command : result.commands()) {
            if (command.start() != null) {
                starts.add(command);
            } else {
                starts.removeIf(start -> start.tick() + ticks >= command.tick() && start.nodeId() == command.nodeId());
            }
        }
        return starts;
    }

    private static SimulationResult simulate(String xml, Scenario scenario) {
        return new Simulator(ConformanceCase.PROGRAMS, Simulator.BUDGET)
                .simulate(Sources.of(xml), scenario, new SimulationLog())
                .result();
    }

    /** Its waits are of seconds, and no two are alike. */
    private static String tree(RandomGenerator random, boolean interruptible) {
        String xml = interruptible
                ? Client.tree(
                        InterruptibleTrees.nodes(random).replace("<Drive closed3", "<Drive repeatable='false' closed3"))
                : RandomTrees.xml(random, ACTIONS, ModelRobot.CONDITIONS);
        return WAIT.matcher(xml).replaceAll(found -> found.group(1) + "=" + found.group(2) + random.nextInt(200, 6000));
    }

    /** {@code shift} moves what comes from outside against what the robot does. */
    private static Scenario scenario(long seed, int period, int shift) {
        RandomGenerator random = new SplittableRandom(~seed);
        LongSupplier time = () -> random.nextInt(100, 8000) + shift;
        List<Scenario.Preemption> preemptions = random.nextInt(3) == 0
                ? List.of(new Scenario.Preemption(time.getAsLong(), random.nextInt(500, 3000)))
                : List.of();
        Map<String, List<Scenario.ActionRun>> actions = new TreeMap<>();
        for (String type : ACTIONS) {
            // A failed clean-up holds the robot, and then the order of submissions decides whether the urgent mission
            // runs.
            boolean mayFail = type.equals("Drive") || preemptions.isEmpty();
            actions.put(
                    type,
                    Stream.generate(() -> new Scenario.ActionRun(
                                    random.nextInt(300, 4000) - shift / 4,
                                    random.nextInt(5) > 0 || !mayFail,
                                    Map.of(),
                                    "",
                                    0))
                            .limit(200)
                            .toList());
        }
        List<Scenario.Write> telemetry = new ArrayList<>();
        for (String condition : ModelRobot.CONDITIONS) {
            telemetry.add(new Scenario.Write(0, condition, true));
            random.ints(random.nextInt(4), 0, 2)
                    .forEach(value -> telemetry.add(new Scenario.Write(time.getAsLong(), condition, value == 0)));
        }
        List<Command> choices = List.of(
                Command.PAUSE,
                Command.PAUSE,
                Command.RESUME,
                Command.RESUME,
                Command.RESUME,
                Command.CANCEL,
                Command.CANCEL,
                Command.FORCE_CANCEL);
        List<Scenario.OperatorCommand> commands = Stream.generate(() ->
                        new Scenario.OperatorCommand(time.getAsLong(), choices.get(random.nextInt(choices.size()))))
                .limit(random.nextInt(4))
                .collect(Collectors.toCollection(ArrayList::new));
        if (random.nextInt(4) > 0) {
            commands.add(new Scenario.OperatorCommand(15_000 + shift, Command.RESUME));
        }
        Scenario.Interventions interventions = new Scenario.Interventions(
                commands,
                preemptions,
                List.of(OnPreempt.values()).get(random.nextInt(3)),
                List.of(),
                random.nextInt(6) == 0 ? time.getAsLong() : null,
                random.nextInt(6) == 0 ? time.getAsLong() / 4 + 100 : END);
        return new Scenario(
                Map.of(),
                period,
                END / period,
                actions,
                Map.of(),
                List.of(),
                telemetry,
                true,
                true,
                List.of(),
                interventions);
    }
}
