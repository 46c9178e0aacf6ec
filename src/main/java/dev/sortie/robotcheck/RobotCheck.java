package dev.sortie.robotcheck;

import static dev.sortie.robotcheck.Verdict.require;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Goes through the protocol's rules with one robot. The only action that it ever starts is the one it is given. */
public final class RobotCheck {
    private static final long WATCH_MILLIS = 2200;
    private static final long LONGEST_GAP_MILLIS = 1300;
    private static final long REPORT_WAIT_MILLIS = 3000;

    /**
     * What to check with.
     *
     * @param action null to start nothing
     * @param patienceMillis how long the robot may take to stop
     */
    public record Plan(long epoch, @Nullable String action, Map<String, Object> inputs, long patienceMillis) {}

    private final RobotAdapter adapter;
    private final RobotSpec robot;
    private final Plan plan;
    private final Consumer<Finding> findings;
    private final String checkId = "check-" + UUID.randomUUID();
    private final List<String> sent = new CopyOnWriteArrayList<>();
    private Probe probe;
    private boolean stopping;
    private boolean passed = true;

    /** Connects to the robot. */
    public RobotCheck(RobotAdapter adapter, RobotSpec robot, Plan plan, Consumer<Finding> findings) {
        this.adapter = adapter;
        this.robot = robot;
        this.plan = plan;
        this.findings = findings;
        probe = new Probe(adapter, robot, plan.epoch());
    }

    /** Returns whether no rule failed. */
    public boolean run() {
        if (rule("The first report comes at once", () -> probe.firstReport())) {
            rule("It lists the robot's nodes", this::listsNodes);
            rule("Each condition has its telemetry", this::conditionsHaveValues);
            rule("A report comes at least once a second", this::reportsOften);
            rule("A cancel of an unknown id is confirmed", () -> confirmCancel(probe, checkId + "-unknown"));
            rule("A wrong token is refused", this::refusesWrongToken);
            checkAction();
        }
        probe.close();
        return passed;
    }

    /** Cancels whatever the check started, and starts nothing more. Any thread may call it. */
    public synchronized void stopEverything() {
        stopping = true;
        if (!sent.isEmpty()) {
            rule("Nothing that the check started is left running", () -> {
                // The rules may still be using their connection, on another thread.
                try (Probe own = new Probe(adapter, robot, plan.epoch())) {
                    own.firstReport();
                    sent.forEach(id -> confirmCancel(own, id));
                }
            });
            sent.clear();
        }
    }

    private void checkAction() {
        String id = checkId + "-1";
        if (rule("A start is accepted, and the action is reported", () -> begin(id))) {
            rule("A repeated start is accepted", () -> requireAccepted(send(id, plan.epoch(), bootId())));
            rule("A running action outlasts a reconnect, and is listed", () -> listsRunning(id));
            rule("A cancel is confirmed by a final report", () -> cancelIsReported(id));
            rule("An ended action is listed after a reconnect", () -> {
                reconnect();
                require(probe.hasEnded(id), "the first report does not list it as ended");
            });
            rule("An id is not started twice", () -> startsOnce(id));
            rule("A lower epoch is refused", () -> requireRefused(checkId + "-2", plan.epoch() - 1, bootId()));
            rule("A start for another boot is refused", this::refusesOtherBoot);
            rule("The robot stops when heartbeats cease", () -> stopsAlone(checkId + "-4"));
        }
        stopEverything();
    }

    private void listsNodes() {
        require(!nodes().isEmpty(), "it has no nodes");
        for (Report.Leaf leaf : nodes()) {
            require(
                    leaf.kind().equals(Report.Leaf.ACTION) || leaf.kind().equals(Report.Leaf.CONDITION),
                    leaf.id() + " is neither an action nor a condition");
        }
    }

    private void conditionsHaveValues() {
        for (Report.Leaf leaf : nodes()) {
            if (leaf.kind().equals(Report.Leaf.CONDITION)
                    && probe.firstReport().telemetry().get(leaf.id()) == null) {
                throw Verdict.warn("the first report has no telemetry entry " + leaf.id());
            }
        }
    }

    private void reportsOften() {
        probe.waitUntil(() -> false, WATCH_MILLIS);
        probe.requireConnected();
        require(probe.longestSilence() <= LONGEST_GAP_MILLIS, "it was silent for " + probe.longestSilence() + " ms");
    }

    private void refusesWrongToken() {
        if (robot.token() == null) {
            throw Verdict.skip("no token was given");
        }
        RobotSpec withWrongToken =
                new RobotSpec(robot.id(), robot.adapter(), robot.url(), checkId, robot.tls(), robot.options());
        try (Probe other = new Probe(adapter, withWrongToken, plan.epoch())) {
            require(!other.isConnected(), "the robot sent reports to a caller with a wrong token");
        }
    }

    private void begin(String id) {
        if (plan.action() == null) {
            throw Verdict.skip("name an action that is safe to run with --action, to check this and the other rules");
        }
        require(
                nodes().stream().anyMatch(leaf -> leaf.id().equals(plan.action())),
                "the robot does not offer " + plan.action());
        reconnect();
        require(
                probe.firstReport().actions().stream().noneMatch(action -> action.state() == ActionState.RUNNING),
                "nothing was started, because the robot is at work");
        requireAccepted(send(id, plan.epoch(), bootId()));
        require(probe.waitUntil(() -> probe.state(id) != null, REPORT_WAIT_MILLIS), "no report named the action");
    }

    private void listsRunning(String id) {
        skipIfEnded(id);
        reconnect();
        require(probe.state(id) != null, "the first report does not list it");
        require(
                probe.state(id) != ActionState.CANCELED && probe.state(id) != ActionState.FAILED,
                "it ended with the connection");
    }

    private void cancelIsReported(String id) {
        skipIfEnded(id);
        confirmCancel(probe, id);
        if (!probe.waitUntil(() -> probe.hasEnded(id), REPORT_WAIT_MILLIS)) {
            throw Verdict.fail("the robot denied knowing an action that it had accepted, and did not report its end");
        }
    }

    private void startsOnce(String id) {
        if (!probe.hasEnded(id) && probe.state(id) != null) {
            throw Verdict.skip("the action has not ended");
        }
        send(id, plan.epoch(), bootId());
        require(!probe.waitUntil(() -> probe.wasRunning(id), LONGEST_GAP_MILLIS), "it ran again");
    }

    private void refusesOtherBoot() {
        if (bootId() == null) {
            throw Verdict.warn("the robot reports no bootId, so a start may run again after it restarts");
        }
        requireRefused(checkId + "-3", plan.epoch(), checkId);
    }

    private void stopsAlone(String id) {
        begin(id);
        skipIfEnded(id);
        probe.stopHeartbeats();
        CompletableFuture<Void> patience =
                new CompletableFuture<Void>().completeOnTimeout(null, plan.patienceMillis(), TimeUnit.MILLISECONDS);
        if (!probe.waitUntil(() -> probe.hasEnded(id), plan.patienceMillis())) {
            // The robot may have hung up. Connecting again before the time is up would count as a heartbeat.
            patience.join();
            reconnect();
        }
        if (probe.state(id) == ActionState.RUNNING) {
            throw Verdict.warn("the action was still running after " + plan.patienceMillis() + " ms");
        }
        if (probe.state(id) == ActionState.SUCCEEDED) {
            skipIfEnded(id);
        }
    }

    private void confirmCancel(Probe through, String id) {
        Answer answer = through.cancel(id);
        require(
                answer.kind() == Answer.Kind.UNKNOWN
                        || through.waitUntil(() -> through.hasEnded(id), plan.patienceMillis()),
                "the robot neither denied knowing " + id + " nor reported its end. " + answer.message());
    }

    private void requireRefused(String id, long epoch, @Nullable String bootId) {
        Answer answer = send(id, epoch, bootId);
        if (answer.kind() != Answer.Kind.REFUSED) {
            confirmCancel(probe, id);
            throw Verdict.fail("the start was not refused");
        }
    }

    private static void requireAccepted(Answer answer) {
        require(answer.kind() == Answer.Kind.ACCEPTED, "it was not accepted: " + answer.message());
    }

    private void skipIfEnded(String id) {
        if (probe.hasEnded(id)) {
            throw Verdict.skip("the action ended too soon; choose one that lasts longer");
        }
    }

    private Answer send(String id, long epoch, @Nullable String bootId) {
        // Either this start is not sent, or stopEverything cancels its id.
        synchronized (this) {
            if (stopping) {
                throw Verdict.skip("the check was interrupted");
            }
            sent.add(id);
        }
        return probe.start(new Start(id, requireNonNull(plan.action()), plan.inputs(), checkId, epoch, bootId));
    }

    private void reconnect() {
        probe.close();
        probe = new Probe(adapter, robot, plan.epoch());
        probe.firstReport();
    }

    private List<Report.Leaf> nodes() {
        return requireNonNullElse(probe.firstReport().nodes(), List.of());
    }

    private @Nullable String bootId() {
        return probe.firstReport().bootId();
    }

    private boolean rule(String rule, Runnable check) {
        try {
            check.run();
            findings.accept(new Finding(Finding.Result.PASS, rule, ""));
            return true;
        } catch (Verdict verdict) {
            passed &= verdict.result != Finding.Result.FAIL;
            findings.accept(new Finding(
                    verdict.result, rule, String.valueOf(verdict.getMessage()).strip()));
            return false;
        }
    }
}
