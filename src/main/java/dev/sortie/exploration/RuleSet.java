package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.memory.Work;
import dev.sortie.script.Expression;
import dev.sortie.script.Names;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** An exploration's rules, compiled over a board of their own that holds each name that they read. */
final class RuleSet {
    /** Where the value of a name comes from. */
    enum Source {
        STARTED("started."),
        RUNNING("running."),
        SUCCEEDED("succeeded."),
        MISSION_SUCCEEDED("mission.succeeded"),
        MISSION_CANCELED("mission.canceled"),
        TELEMETRY(Reference.TELEMETRY),
        ENTRY("");

        final String prefix;

        Source(String prefix) {
            this.prefix = prefix;
        }
    }

    /**
     * A name that a rule reads. Its place in {@link #facts} is its slot.
     *
     * @param index of its signal or its note; for an entry its slot, or -1 if it has to be looked up by name
     * @param fields that lead into a signal's value
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Fact(Source source, int index, RemoteAction[] actions, EntryName entry, String[] fields) {}

    /** {@code text} is the script as it was written, and {@code slots} are the facts that it reads. */
    record Check(String rule, boolean atEnd, String text, Expression script, List<Integer> slots) {}

    private static final List<Source> ABOUT_ACTIONS = List.of(Source.STARTED, Source.RUNNING, Source.SUCCEEDED);

    final List<Fact> facts = new ArrayList<>();
    final List<Check> checks = new ArrayList<>();

    private final Environment environment;
    private final Program program;
    private final Map<String, Integer> slots = new HashMap<>();

    RuleSet(Environment environment) {
        this.environment = environment;
        program = environment.program;
        Set<String> names = new HashSet<>(Set.of(Exploration.ERROR));
        for (Exploration.Rule rule : environment.exploration.rules()) {
            String subject = "The rule " + Values.describe(rule.name());
            if (!names.add(rule.name())) {
                throw Refusal.invalid(subject + " needs another name, as that one is taken.");
            }
            if (rule.always() == null && rule.atEnd() == null) {
                throw Refusal.invalid(subject + " needs 'always' or 'atEnd'.");
            }
            try {
                add(rule.name(), false, rule.always());
                add(rule.name(), true, rule.atEnd());
            } catch (ScriptException e) {
                throw unusable(rule, e);
            }
        }
    }

    /** The types and names that the rules take for those of actions. It is asked before they can be compiled. */
    static Set<String> actionsNamed(Exploration exploration, Program program) {
        Set<String> named = new HashSet<>();
        for (Exploration.Rule rule : exploration.rules()) {
            try {
                Stream.of(rule.always(), rule.atEnd())
                        .filter(Objects::nonNull)
                        .flatMap(text -> Script.parse(text, program.constants()).reads().stream())
                        .filter(name -> ABOUT_ACTIONS.stream().anyMatch(source -> name.startsWith(source.prefix)))
                        .forEach(name -> named.add(StringUtils.substringAfter(name, '.')));
            } catch (ScriptException e) {
                throw unusable(rule, e);
            }
        }
        return named;
    }

    private static Refusal unusable(Exploration.Rule rule, ScriptException cause) {
        return Refusal.invalid("The rule " + Values.describe(rule.name()) + " cannot be used: "
                + Strings.CS.appendIfMissing(cause.getMessage(), ".", "?"));
    }

    boolean reads(EntryName entry) {
        return facts.stream()
                .anyMatch(fact -> fact.source() == Source.ENTRY && EntryUses.leadsInto(fact.entry(), entry));
    }

    boolean readsSignal(int signal) {
        return facts.stream().anyMatch(fact -> fact.source() == Source.TELEMETRY && fact.index() == signal);
    }

    /** How many facts are about an action's past, and so take a number in each state. */
    int notes() {
        return (int) facts.stream()
                .filter(fact -> fact.source() == Source.STARTED || fact.source() == Source.SUCCEEDED)
                .count();
    }

    private void add(String rule, boolean atEnd, @Nullable String text) {
        if (text == null) {
            return;
        }
        Script parsed = Script.parse(text, program.constants());
        Expression script = parsed.compile(new Names() {
            @Override
            public @Nullable Object constant(String name) {
                return program.constants().get(name);
            }

            @Override
            public Reference read(String name) {
                return Reference.toEntry(name, slots.computeIfAbsent(name, unused -> {
                    facts.add(fact(name));
                    return facts.size() - 1;
                }));
            }

            @Override
            public int write(String name) {
                throw new ScriptException("a rule may not assign to '" + name + "'; to compare, write ==");
            }

            @Override
            public boolean isDeclared(int slot) {
                return false;
            }

            @Override
            public void count(long bytes) {
                Work.count(bytes);
            }
        });
        checks.add(new Check(
                rule,
                atEnd,
                text,
                script,
                parsed.reads().stream()
                        .map(name -> requireNonNull(slots.get(name)))
                        .toList()));
    }

    private Fact fact(String name) {
        EntryName entry = new EntryName(EntryName.MAIN, StringUtils.stripStart(name, "@"));
        for (Source source : ABOUT_ACTIONS) {
            List<RemoteAction> actions = name.startsWith(source.prefix)
                    ? Environment.called(program, name.substring(source.prefix.length()))
                    : List.of();
            if (!actions.isEmpty()) {
                return new Fact(source, notes(), actions.toArray(RemoteAction[]::new), entry, new String[0]);
            }
        }
        for (Source source : List.of(Source.MISSION_SUCCEEDED, Source.MISSION_CANCELED)) {
            if (name.equals(source.prefix)) {
                return plain(source, 0, entry, "");
            }
        }
        for (int i = 0; i < environment.signals.size(); i++) {
            String key = Reference.TELEMETRY + environment.signals.get(i).key();
            if (name.equals(key) || name.startsWith(key + ".")) {
                return plain(Source.TELEMETRY, i, entry, name.substring(key.length()));
            }
        }
        Set<String> entries = entries();
        String head = StringUtils.substringBefore(entry.key(), '.');
        boolean reserved = Stream.of(Source.values()).anyMatch(source -> source.prefix.startsWith(head + "."));
        if (entries.contains(entry.key()) || entries.contains(head) || (program.choosesEntries() && !reserved)) {
            Integer slot = head.equals(entry.key()) ? program.slot(entry) : null;
            return plain(Source.ENTRY, requireNonNullElse(slot, -1), entry, "");
        }
        throw new ScriptException(unknown(name, entries));
    }

    private static Fact plain(Source source, int index, EntryName entry, String path) {
        return new Fact(source, index, new RemoteAction[0], entry, StringUtils.split(path, '.'));
    }

    private Set<String> entries() {
        Set<String> keys = new TreeSet<>(environment.exploration.blackboard().keySet());
        keys.addAll(program.mainEntryKeys());
        return keys;
    }

    private String unknown(String name, Set<String> entries) {
        Set<String> actions = Environment.actionNames(program);
        Set<String> known = new TreeSet<>(entries);
        for (Source source : ABOUT_ACTIONS) {
            if (name.startsWith(source.prefix)) {
                String action = name.substring(source.prefix.length());
                return "the tree has no action " + Values.describe(action) + "." + Spelling.choice(action, actions);
            }
            actions.forEach(action -> known.add(source.prefix + action));
        }
        List<String> keys =
                environment.signals.stream().map(Environment.Signal::key).toList();
        if (name.startsWith(Reference.TELEMETRY)) {
            String key = name.substring(Reference.TELEMETRY.length());
            return "'telemetry' lists no values of " + Values.describe(key) + "." + Spelling.hint(key, keys);
        }
        keys.forEach(key -> known.add(Reference.TELEMETRY + key));
        known.addAll(List.of(Source.MISSION_SUCCEEDED.prefix, Source.MISSION_CANCELED.prefix));
        return "the main tree has no entry " + Values.describe(name) + "." + Spelling.hint(name, known);
    }
}
