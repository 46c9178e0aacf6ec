package dev.sortie.robot.session;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a connection to one robot: dials with back-off, sends heartbeats, and takes silence for a loss. */
final class Link extends Timer {

    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final long HEARTBEAT_MILLIS = 500;
    private static final long FIRST_BACKOFF_MILLIS = 50;
    private static final long LONGEST_BACKOFF_MILLIS = 2000;

    /** A connection that lasted this long starts the back-off afresh. */
    private static final long STEADY_MILLIS = 5000;

    interface Listener {
        /** Why the robot that gave this first report must not be driven, or null. */
        @Nullable
        String objection(Report first);

        /** The robot is known to refuse epochs below this. */
        long leastEpoch();

        void reported(Report report, boolean first);

        void lost();
    }

    private final RobotTimeouts timeouts;
    private final RandomGenerator jitter;
    private final MemoryBudget budget;
    private final Listener listener;
    private long epoch;
    private RobotSpec robot;
    private RobotAdapter adapter;
    private AdapterTraits traits;
    private @Nullable ReportGate gate;
    private @Nullable Connection connection;
    private @Nullable String problem;
    private boolean up;
    private boolean closed;
    private long upSince;
    private long heardAt = NEVER;
    private long backoff = FIRST_BACKOFF_MILLIS;

    Link(
            Loop loop,
            RobotSpec robot,
            RobotAdapter adapter,
            long epoch,
            RobotTimeouts timeouts,
            RandomGenerator jitter,
            MemoryBudget budget,
            Listener listener) {
        super(loop);
        this.robot = robot;
        this.adapter = adapter;
        this.epoch = epoch;
        this.timeouts = timeouts;
        traits = AdapterTraits.of(adapter, robot, timeouts);
        this.jitter = jitter;
        this.budget = budget;
        this.listener = listener;
    }

    RobotSpec robot() {
        return robot;
    }

    RobotAdapter adapter() {
        return adapter;
    }

    AdapterTraits traits() {
        return traits;
    }

    long epoch() {
        return epoch;
    }

    boolean isUp() {
        return up;
    }

    /** Why the link is down, or null if it is up or its first attempt is under way. */
    @Nullable
    String problem() {
        return problem;
    }

    /** The loop's time at the last report, or {@link #NEVER}. */
    long heardAt() {
        return heardAt;
    }

    /**
     * Whether the link is up. It looks at the clock itself, since the timer may be late after the process stood still.
     */
    boolean verify() {
        if (up && loop.now() - heardAt >= traits.silenceMillis()) {
            drop("the robot sent nothing for " + traits.silenceMillis() / 1000 + " s");
        } else if (up && listener.leastEpoch() > epoch) {
            // A robot may keep the stream of a lower epoch open, and refuse only its commands.
            drop("the robot was dialed under another id");
        }
        return up;
    }

    /** Sends a command. {@code answered} runs on the loop, if the answer comes while this connection lasts. */
    void send(Function<Connection, CompletionStage<Answer>> command, Consumer<Answer> answered) {
        send(command, answered, () -> {});
    }

    /** {@code failed} runs instead if it is known that no answer will come. The command may still have arrived. */
    void send(Function<Connection, CompletionStage<Answer>> command, Consumer<Answer> answered, Runnable failed) {
        ReportGate sentThrough = gate;
        use(open -> command.apply(open)
                .whenComplete((answer, failure) -> loop.execute(() -> {
                    if (gate == sentThrough && failure == null) {
                        answered.accept(answer);
                    } else if (gate == sentThrough) {
                        failed.run();
                    }
                })));
    }

    void proceed(String actionId) {
        use(open -> open.proceed(actionId));
    }

    /** Cuts the back-off short, because a cancel waits. */
    void hurry() {
        if (gate == null && !closed) {
            fireBy(loop.now() + FIRST_BACKOFF_MILLIS);
        }
    }

    /** For settings that the connection does not depend on. */
    void amend(RobotSpec other) {
        robot = other;
    }

    void replace(RobotSpec other, RobotAdapter itsAdapter) {
        drop("the robot's settings changed");
        forget();
        robot = other;
        adapter = itsAdapter;
        traits = AdapterTraits.of(adapter, robot, timeouts);
        problem = null;
        backoff = FIRST_BACKOFF_MILLIS;
        fireNext();
    }

    void close() {
        closed = true;
        disconnect();
        forget();
        cancel();
    }

    void received(ReportGate through, Report report, long nanos) {
        // Reports that piled up while the process stood still do not show that the link held.
        if (through != gate || (up && !verify())) {
            return;
        }
        boolean first = !up;
        String objection = first ? listener.objection(report) : null;
        if (objection != null) {
            drop(objection);
            return;
        }
        heardAt = TimeUnit.NANOSECONDS.toMillis(nanos);
        if (first) {
            up = true;
            upSince = loop.now();
            problem = null;
            fireAt(loop.now());
            LOG.atInfo().addKeyValue("robot", robot.id()).log("Robot {} is online", robot.id());
        }
        listener.reported(report, first);
    }

    void derived(ReportGate through, Report report) {
        if (through == gate && verify()) {
            listener.reported(report, false);
        }
    }

    void delayed(ReportGate through, String reason) {
        if (through == gate && !up) {
            setProblem(reason);
        }
    }

    void lost(ReportGate through, String reason) {
        if (through == gate) {
            drop(reason);
        }
    }

    void drop(String reason) {
        boolean wasUp = up;
        disconnect();
        if (wasUp && loop.now() - upSince >= STEADY_MILLIS) {
            backoff = FIRST_BACKOFF_MILLIS;
        }
        fireAt(loop.now() + backoff / 2 + jitter.nextLong(backoff / 2 + 1));
        backoff = Math.min(backoff * 2, LONGEST_BACKOFF_MILLIS);
        setProblem(reason);
    }

    private void setProblem(String reason) {
        boolean news = problem == null;
        problem = StringUtils.abbreviate(StringUtils.normalizeSpace(reason), Report.MAX_MESSAGE_LENGTH);
        if (news) {
            LOG.atWarn().addKeyValue("robot", robot.id()).log("Robot {} is offline: {}", robot.id(), problem);
            listener.lost();
        }
    }

    @Override
    protected void fire() {
        if (closed) {
            return;
        }
        if (gate == null) {
            connect();
        } else if (!up) {
            drop("the robot sent no report within " + traits.firstReportMillis() / 1000 + " s");
        } else if (verify()) {
            use(Connection::heartbeat);
            fireAt(Math.min(loop.now() + HEARTBEAT_MILLIS, heardAt + traits.silenceMillis()));
        }
    }

    private void connect() {
        epoch = Math.max(epoch, listener.leastEpoch());
        ReportGate opened = new ReportGate(loop, this, budget);
        gate = opened;
        guarded(() -> {
            connection = adapter.connect(robot, epoch, opened);
            fireAt(adapter.waitsFor(robot) ? NEVER : loop.now() + traits.firstReportMillis());
        });
    }

    private void disconnect() {
        if (gate != null) {
            gate.shut();
        }
        use(Connection::close);
        connection = null;
        gate = null;
        up = false;
    }

    private void forget() {
        guarded(() -> adapter.forget(robot));
    }

    private void use(Consumer<Connection> call) {
        Connection open = connection;
        if (open != null) {
            guarded(() -> call.accept(open));
        }
    }

    /** An adapter's fault costs its connection, and nothing else. */
    private void guarded(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | LinkageError e) {
            LOG.atDebug().addKeyValue("robot", robot.id()).setCause(e).log("The adapter failed");
            if (gate != null) {
                gate.closed("the adapter failed with " + e.getClass().getSimpleName());
            }
        }
    }
}
