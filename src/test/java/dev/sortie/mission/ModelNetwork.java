package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The adapter between a simulated process and the model robots. Like HTTP it keeps reports in order, but not commands
 * or their answers, which it may delay, repeat and lose.
 */
final class ModelNetwork implements RobotAdapter {
    /** What goes wrong on the network. Shared by the processes of a world. */
    static final class Faults {
        LongSupplier delay = () -> 1;
        LongSupplier startDelay = () -> 0;
        LongSupplier reportDelay = () -> 0;
        BooleanSupplier loses = () -> false;
        BooleanSupplier repeats = () -> false;

        /** A gateway answers a start with 5xx, whether or not it passes it on. */
        BooleanSupplier gatewayGivesUp = () -> false;

        /** A gateway answers a cancel with 404, and does not pass it on. */
        BooleanSupplier gatewayHasNoRoute = () -> false;

        /** Sees each start as it leaves. */
        Consumer<Start> watchStart = start -> {};
    }

    private final World world;
    private final Faults faults;
    private final Set<String> cancelled = new HashSet<>();
    private final List<Line> lines = new ArrayList<>();

    ModelNetwork(World world) {
        this.world = world;
        faults = world.faults;
    }

    @Override
    public boolean isSimulated() {
        return world.builtInRobots;
    }

    @Override
    public String name() {
        return "model";
    }

    @Override
    public Connection connect(RobotSpec spec, long epoch, Connection.Listener listener) {
        Line line = new Line(world.robot(spec.id()), epoch, listener);
        lines.add(line);
        world.after(faults.delay.getAsLong(), line::open);
        return line;
    }

    boolean hasCanceled(String action) {
        return cancelled.contains(action);
    }

    void closeAll() {
        lines.forEach(Line::close);
    }

    final class Line implements Connection {
        private final ModelRobot robot;
        private final long epoch;
        private final Listener listener;
        private boolean closed;
        private long lastArrival;

        Line(ModelRobot robot, long epoch, Listener listener) {
            this.robot = robot;
            this.epoch = epoch;
            this.listener = listener;
        }

        private void open() {
            if (closed || !robot.reachable || !robot.admits(epoch)) {
                listener.closed("connection refused");
                return;
            }
            robot.lines.add(this);
            report(robot.completeReport());
            keepAlive();
        }

        private void keepAlive() {
            if (!closed) {
                report(Report.EMPTY);
                world.after(900, this::keepAlive);
            }
        }

        void report(Report report) {
            lastArrival =
                    Math.max(lastArrival, world.now() + faults.delay.getAsLong() + faults.reportDelay.getAsLong());
            for (int copies = faults.repeats.getAsBoolean() ? 2 : 1; copies > 0; copies--) {
                world.after(lastArrival - world.now(), () -> {
                    if (!closed) {
                        listener.report(report, 100);
                    }
                });
            }
        }

        /** What is still on its way is lost, and the service finds out from the silence. */
        void cut() {
            close();
        }

        @Override
        public CompletionStage<Answer> start(Start start) {
            assertThat(robot.running())
                    .as("%s is sent while a cancel is unconfirmed", start.id())
                    .noneMatch(run -> cancelled.contains(run.start.id()));
            assertThat(cancelled).as("a start is sent after its own cancel").doesNotContain(start.id());
            assertThat(world.store.missions.get(start.missionId()).checkpoint())
                    .as("a start is on disk before it leaves")
                    .contains('"' + start.id() + '"');
            faults.watchStart.accept(start);
            if (robot.breaksLinkOn.test(start)) {
                close();
                listener.closed("RESOURCE_EXHAUSTED");
                return new CompletableFuture<>();
            }
            CompletionStage<Answer> answer = carry(faults.startDelay.getAsLong(), () -> robot.start(start));
            return faults.gatewayGivesUp.getAsBoolean()
                    ? CompletableFuture.completedFuture(Answer.inDoubt("it answered 503"))
                    : answer;
        }

        @Override
        public CompletionStage<Answer> cancel(String id) {
            cancelled.add(id);
            return faults.gatewayHasNoRoute.getAsBoolean()
                    ? CompletableFuture.completedFuture(Answer.UNKNOWN)
                    : carry(0, () -> robot.cancel(id, epoch));
        }

        @Override
        public void heartbeat() {
            if (!closed && robot.reachable && robot.admits(epoch)) {
                robot.heard();
            }
        }

        @Override
        public void close() {
            closed = true;
            robot.lines.remove(this);
        }

        private CompletionStage<Answer> carry(long extraDelay, Supplier<Answer> command) {
            CompletableFuture<Answer> answer = new CompletableFuture<>();
            if (!faults.loses.getAsBoolean()) {
                world.after(extraDelay + faults.delay.getAsLong(), () -> {
                    if (!robot.reachable) {
                        return;
                    }
                    Answer first = command.get();
                    Answer given = faults.repeats.getAsBoolean() && first.kind() == Answer.Kind.ACCEPTED
                            ? command.get()
                            : first;
                    if (!faults.loses.getAsBoolean()) {
                        world.after(faults.delay.getAsLong(), () -> answer.complete(given));
                    }
                });
            }
            return answer;
        }
    }
}
