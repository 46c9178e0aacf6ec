package dev.sortie.treetest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.script.Values;
import dev.sortie.simulation.SimulationResult.Command;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.Port;
import dev.sortie.tree.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks what a test says about the actions of a run: {@code commands}, {@code started} and {@code notStarted}. */
final class ExpectedCommands {
    private static final int MAX_LISTED = 30;

    private final Program program;
    private final List<Command> actual;

    /** For each type, name and path, the ports of all the actions that have it. */
    private final Map<String, Ports> portsByName = new TreeMap<>();

    /** {@code inputs} are those that a start carries. */
    private record Ports(Set<String> inputs, Set<String> outputs) {
        void addAll(NodeDefinition node) {
            Stream.concat(node.ports().values().stream().map(Port::model), node.model().ports().stream())
                    .forEach(port -> (port.direction().reads() ? inputs : outputs).add(port.name()));
        }
    }

    /** {@code action} is a type, or a node's name or path. */
    private record Wanted(
            int line,
            boolean start,
            String action,
            Item.Fields inputs,
            @Nullable Long tick) {
        @Override
        public String toString() {
            return (start ? "the start of " : "the halt of ") + action;
        }
    }

    ExpectedCommands(Program program, List<Command> actual) {
        this.program = program;
        this.actual = actual;
        for (int id = 1; id <= program.size(); id++) {
            if (program.node(id) instanceof RemoteAction) {
                for (String name : namesOf(id)) {
                    portsByName
                            .computeIfAbsent(name, unused -> new Ports(new TreeSet<>(), new TreeSet<>()))
                            .addAll(program.definition(id));
                }
            }
        }
    }

    /** Every start and halt, in order. */
    @Nullable
    Mismatch checkAll(Item list) {
        List<Wanted> wanted = read(list);
        for (int i = 0; i < Math.max(wanted.size(), actual.size()); i++) {
            if (i == wanted.size()) {
                return mismatch(
                        list.line(),
                        "Expected no more than " + i + " commands, but the tree " + describe(actual.get(i)) + ".",
                        actual.get(i));
            }
            Wanted next = wanted.get(i);
            if (i == actual.size()) {
                return mismatch(next.line(), "Expected " + next + ", but the tree gave no further command.", null);
            }
            Command command = actual.get(i);
            Mismatch found = concerns(next, command)
                    ? difference(next, command)
                    : mismatch(next.line(), "Expected " + next + ", but the tree " + describe(command) + ".", command);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** These in this order, with any others between them. */
    @Nullable
    Mismatch checkInOrder(Item list) {
        if (list.asList().isEmpty()) {
            throw list.bad("An empty 'started' holds for every run. To expect no action, write 'commands: []'.");
        }
        int from = 0;
        Wanted before = null;
        for (Wanted next : read(list)) {
            int at = IntStream.range(from, actual.size())
                    .filter(i -> matches(next, actual.get(i)))
                    .findFirst()
                    .orElse(-1);
            if (at < 0) {
                return whyNot(next, before, from);
            }
            from = at + 1;
            before = next;
        }
        return null;
    }

    @Nullable
    Mismatch checkNever(Item list) {
        List<Wanted> forbidden = read(list);
        for (Command command : actual) {
            for (Wanted wanted : forbidden) {
                if (matches(wanted, command)) {
                    return mismatch(
                            wanted.line(),
                            "Did not expect " + wanted + ", but the tree " + describe(command) + ".",
                            command);
                }
            }
        }
        return null;
    }

    private Mismatch whyNot(Wanted wanted, @Nullable Wanted before, int from) {
        Optional<Command> earlier = actual.subList(0, from).stream()
                .filter(command -> matches(wanted, command))
                .findFirst();
        Optional<Command> alike = actual.subList(from, actual.size()).stream()
                .filter(command -> concerns(wanted, command))
                .findFirst();
        if (alike.isPresent()) {
            return requireNonNull(difference(wanted, alike.get()));
        }
        return earlier.isPresent()
                ? mismatch(
                        wanted.line(),
                        "Expected " + wanted + " after " + before + ", but it came only before.",
                        earlier.get())
                : mismatch(
                        wanted.line(),
                        "Expected " + wanted + (before == null ? "" : " after " + before) + ", but it never came.",
                        null);
    }

    private boolean matches(Wanted wanted, Command command) {
        return concerns(wanted, command) && otherInput(wanted, command).isEmpty() && isOnTime(wanted, command);
    }

    private boolean concerns(Wanted wanted, Command command) {
        return wanted.start() == (command.start() != null)
                && namesOf(command.nodeId()).contains(wanted.action());
    }

    private @Nullable Mismatch difference(Wanted wanted, Command command) {
        Optional<Map.Entry<String, Item>> other = otherInput(wanted, command);
        if (other.isPresent()) {
            String port = other.get().getKey();
            Item value = other.get().getValue();
            return mismatch(
                    value.line(),
                    "Expected " + wanted.action() + " to get " + ExpectedValues.show(value.value()) + " as '" + port
                            + "', but it got "
                            + ExpectedValues.show(inputs(command).get(port)) + ".",
                    command);
        }
        return isOnTime(wanted, command)
                ? null
                : mismatch(
                        wanted.line(),
                        "Expected " + wanted + " in tick "
                                + wanted.tick() + ", but it came in tick "
                                + command.tick() + ".",
                        command);
    }

    private static Optional<Map.Entry<String, Item>> otherInput(Wanted wanted, Command command) {
        return wanted.inputs().fields().entrySet().stream()
                .filter(input -> !ExpectedValues.matches(
                        input.getValue(), inputs(command).get(input.getKey())))
                .findFirst();
    }

    private static boolean isOnTime(Wanted wanted, Command command) {
        return wanted.tick() == null || wanted.tick() == command.tick();
    }

    private List<Wanted> read(Item list) {
        return list.asList().stream().map(this::wanted).toList();
    }

    /** A misspelt name would make {@code notStarted} hold for ever, so each must be one of the tree's. */
    private Wanted wanted(Item item) {
        Item.Fields fields =
                item instanceof Item.Fields given ? given : new Item.Fields(item.line(), Map.of("start", item));
        fields.refuseOthersThan(List.of("start", "halt", "inputs", "tick"));
        Item start = fields.get("start");
        Item halt = fields.get("halt");
        if ((start == null) == (halt == null)) {
            throw item.bad("A command has either 'start' or 'halt', with the action's name.");
        }
        String action = requireNonNull(start != null ? start : halt).asText("start");
        Ports ports = portsByName.get(action);
        if (ports == null) {
            throw item.bad("The tree has no action " + Values.describe(action) + "."
                    + Spelling.choice(action, portsByName.keySet()));
        }
        Item given = fields.get("inputs");
        Item.Fields inputs = given == null ? new Item.Fields(item.line(), Map.of()) : given.asFields("inputs");
        if (given != null) {
            if (start == null) {
                throw given.bad("A halt has no 'inputs'.");
            }
            Set<String> known = ports.inputs();
            inputs.fields().forEach((port, value) -> {
                if (ports.outputs().contains(port) && !known.contains(port)) {
                    throw value.bad(Values.describe(port) + " is an output of " + action
                            + ", and not one of its inputs." + Spelling.choice(port, known));
                }
            });
            inputs.refuseOthersThan(known);
        }
        Item tick = fields.get("tick");
        return new Wanted(
                item.line(),
                start != null,
                action,
                inputs,
                tick == null ? null : RequestBinder.whole(tick, "tick", 0, Long.MAX_VALUE));
    }

    private List<String> namesOf(int id) {
        return List.of(
                program.definition(id).model().id(), program.definition(id).name(), program.path(id));
    }

    private Mismatch mismatch(int line, String message, @Nullable Command culprit) {
        List<String> details = new ArrayList<>();
        if (culprit != null) {
            details.add(program.definition(culprit.nodeId()).place() + ": " + program.path(culprit.nodeId()));
        }
        details.addAll(listing(actual, culprit == null ? 0 : actual.indexOf(culprit)));
        return new Mismatch(line, message, details);
    }

    /** A run in words, or of a long one the part that leads up to the command at {@code index}. */
    static List<String> listing(List<Command> commands, int index) {
        List<String> lines = new ArrayList<>();
        int first = Math.max(0, Math.min(index, commands.size() - 1) - MAX_LISTED + 1);
        lines.add(
                commands.isEmpty()
                        ? "The run started no action."
                        : first == 0 ? "The run:" : "The run, after " + first + " commands:");
        commands.stream().skip(first).limit(MAX_LISTED).forEach(command -> lines.add("  " + describe(command)));
        if (commands.size() > first + MAX_LISTED) {
            lines.add("  and " + (commands.size() - first - MAX_LISTED) + " more");
        }
        return lines;
    }

    private static String describe(Command command) {
        return (command.start() != null ? "started " + command.start() : "halted " + command.halt())
                + (inputs(command).isEmpty() ? "" : " " + ExpectedValues.show(inputs(command))) + " in tick "
                + command.tick();
    }

    private static Map<String, Object> inputs(Command command) {
        return requireNonNullElse(command.inputs(), Map.of());
    }
}
