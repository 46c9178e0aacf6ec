package dev.sortie.dispatch;

import dev.sortie.common.Refusal;
import dev.sortie.script.Blackboard;
import dev.sortie.script.Expression;
import dev.sortie.script.Names;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.script.ScriptException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** A script that judges a robot by its telemetry and by a mission's entries. It belongs to one thread. */
public final class RobotScript {
    public static final int MAX_LENGTH = 2000;

    private final List<String> names = new ArrayList<>();
    private final Expression expression;
    private final Blackboard values;

    /** Throws {@link ScriptException} if it does not parse, or if it assigns. */
    public RobotScript(String source, Map<String, Object> constants) {
        if (source.length() > MAX_LENGTH) {
            throw new ScriptException("it is longer than the limit of " + MAX_LENGTH + " characters");
        }
        expression = Script.parse(source, constants).compile(new Slots(constants));
        if (!expression.isSingle()) {
            throw new ScriptException(
                    "it is several statements, of which only the last would count. Join conditions with && or ||");
        }
        values = new Blackboard(names.size());
    }

    /** Throws {@link Refusal} with the name of the {@code field}, unless the script is sound or left out. */
    public static @Nullable RobotScript checked(String field, @Nullable String source, Map<String, Object> constants) {
        try {
            return source == null ? null : new RobotScript(source, constants);
        } catch (ScriptException e) {
            throw Refusal.invalid("The script in '" + field + "' is wrong: " + e.getMessage() + ".");
        }
    }

    public Stream<String> telemetryKeys() {
        return names.stream().filter(RobotScript::isTelemetry).map(RobotScript::telemetryKey);
    }

    public Stream<String> entryKeys() {
        return names.stream().filter(name -> !isTelemetry(name));
    }

    /** Throws {@link ScriptException} if a value is missing or of the wrong type. */
    public boolean test(Map<String, Object> telemetry, Map<String, Object> entries) {
        return expression.test(fill(telemetry, entries));
    }

    /** Throws {@link ScriptException} as {@link #test} does. */
    double number(Map<String, Object> telemetry, Map<String, Object> entries) {
        return expression.number(fill(telemetry, entries));
    }

    private Blackboard fill(Map<String, Object> telemetry, Map<String, Object> entries) {
        values.beginTick();
        for (int slot = 0; slot < names.size(); slot++) {
            String name = names.get(slot);
            values.set(slot, isTelemetry(name) ? telemetry.get(telemetryKey(name)) : entries.get(name));
        }
        return values;
    }

    private static boolean isTelemetry(String name) {
        return name.startsWith(Reference.TELEMETRY);
    }

    private static String telemetryKey(String name) {
        return name.substring(Reference.TELEMETRY.length());
    }

    private final class Slots implements Names {
        private final Map<String, Object> constants;

        Slots(Map<String, Object> constants) {
            this.constants = constants;
        }

        @Override
        public @Nullable Object constant(String name) {
            return constants.get(name);
        }

        @Override
        public Reference read(String written) {
            String name = Strings.CS.removeStart(written, "@");
            // An entry's field keeps its whole name, and the caller looks it up. Missions whose entries differ only in
            // other fields then share a demand.
            int dot = isTelemetry(name) ? name.indexOf('.', Reference.TELEMETRY.length()) : -1;
            return dot <= 0
                    ? Reference.toEntry(name, slot(name))
                    : Reference.toField(
                            name,
                            slot(name),
                            slot(name.substring(0, dot)),
                            List.of(name.substring(dot + 1).split("\\.", -1)));
        }

        @Override
        public int write(String name) {
            throw new ScriptException("it assigns to '" + name + "', and may only read. To compare, write ==");
        }

        @Override
        public boolean isDeclared(int slot) {
            return false;
        }

        private int slot(String name) {
            if (!names.contains(name)) {
                names.add(name);
            }
            return names.indexOf(name);
        }
    }
}
