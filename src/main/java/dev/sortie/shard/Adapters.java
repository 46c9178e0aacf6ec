package dev.sortie.shard;

import dev.sortie.common.Labels;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.RobotScript;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.IdleTree;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import dev.sortie.script.Values;
import dev.sortie.store.RobotSecrets;
import dev.sortie.tree.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.commons.lang3.StringUtils;

/** The robot adapters by name. */
public final class Adapters {
    private static final String LOCKED = "its stored credentials cannot be decrypted with this encryption key;"
            + " start Sortie with the key that they were stored under, or PUT the robot again";

    private final Map<String, RobotAdapter> byName = new TreeMap<>();

    public Adapters(Collection<? extends RobotAdapter> adapters) {
        for (RobotAdapter adapter : adapters) {
            if (byName.put(adapter.name(), adapter) != null) {
                throw new IllegalArgumentException("Two robot adapters are named '" + adapter.name() + "'");
            }
        }
    }

    /** Throws {@link Refusal} if the robot could never be reached. */
    public void check(RobotSpec robot) {
        if (!RobotSpec.ID.matcher(robot.id()).matches()) {
            throw Refusal.invalid(Values.describe(robot.id())
                    + " is no robot's id. Use up to 128 letters, digits and _ . : - and begin with a letter or digit.");
        }
        if (robot.afterFailure() != null && !List.of("hold", "continue").contains(robot.afterFailure())) {
            throw Refusal.invalid(
                    "afterFailure is " + Values.describe(robot.afterFailure()) + ", not hold or continue.");
        }
        Labels.check("labels", robot.labels());
        if (robot.idle() != null) {
            checkIdle(robot.idle());
        }
        RobotAdapter adapter = byName.get(robot.adapter());
        if (adapter == null) {
            throw Refusal.invalid("There is no adapter " + Values.describe(robot.adapter()) + ", only "
                    + String.join(", ", byName.keySet()) + "." + Spelling.hint(robot.adapter(), byName.keySet()));
        }
        if (isLocked(robot)) {
            throw Refusal.invalid("The option '" + RobotSecrets.LOCKED + "' is reserved.");
        }
        try {
            adapter.check(robot);
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        }
    }

    private static void checkIdle(IdleTree idle) {
        if (StringUtils.isBlank(idle.treeName())) {
            throw Refusal.invalid("'idle' needs a 'treeName' from the library.");
        }
        RobotScript.checked("idle.when", idle.when(), Map.of());
    }

    /** A stored robot stays known, and offline, if its plug-in is gone or its credentials cannot be decrypted. */
    public RobotAdapter of(RobotSpec robot) {
        String name = robot.adapter();
        RobotAdapter adapter = byName.get(name);
        if (adapter == null) {
            return new Missing(name, false, "the adapter '" + name + "' is not installed");
        }
        return isLocked(robot) ? new Missing(name, adapter.isSimulated(), LOCKED) : adapter;
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    /** Whether the robot is stored under another encryption key. */
    static boolean isLocked(RobotSpec robot) {
        return robot.options().containsKey(RobotSecrets.LOCKED);
    }

    private record Missing(String name, boolean isSimulated, String reason) implements RobotAdapter, Connection {
        @Override
        public Connection connect(RobotSpec robot, long epoch, Listener listener) {
            listener.closed(reason);
            return this;
        }

        @Override
        public CompletionStage<Answer> start(Start start) {
            return new CompletableFuture<>();
        }

        @Override
        public CompletionStage<Answer> cancel(String actionId) {
            return new CompletableFuture<>();
        }

        @Override
        public void heartbeat() {}

        @Override
        public void close() {}
    }
}
