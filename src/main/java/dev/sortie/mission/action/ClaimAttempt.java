package dev.sortie.mission.action;

import static java.util.Objects.requireNonNull;

import dev.sortie.claim.Claim;
import dev.sortie.claim.ClaimAnswer;
import dev.sortie.claim.ClaimNotice;
import dev.sortie.common.Labels;
import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Commands;
import dev.sortie.engine.WithResource;
import dev.sortie.engine.nodes.Rendezvous;
import dev.sortie.executor.Loop;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A wait for resources or at a rendezvous. The claim goes to its owner through the store, and the attempt then asks
 * until it has an answer. A mission that stands still takes its claim back, and keeps its age for the next attempt.
 */
final class ClaimAttempt extends Attempt {
    private static final int MAX_NAMES = 32;
    private static final int MAX_PARTIES = 1000;
    private static final long RETRY_MILLIS = 250;

    private final OpenActions actions;
    private final MissionClaims claims;
    private final Loop loop;
    private MissionView.Phase phase = MissionView.Phase.RUNNING;
    private String obstacle = "";
    private boolean withdrawing;

    /** It has an answer or needs none, or its mission has left this process. */
    private boolean over;

    ClaimAttempt(Spec spec, OpenActions actions, MissionClaims claims, Loop loop) {
        super(spec);
        this.actions = actions;
        this.claims = claims;
        this.loop = loop;
    }

    @Override
    MissionView.Phase phase() {
        return phase;
    }

    @Override
    void begin() {
        List<String> names =
                isResource() ? WithResource.names(inputs()) : List.of(String.valueOf(inputs().get(Rendezvous.NAME)));
        double parties = isResource() ? 1 : Values.number(Values.of(requireNonNull(inputs().get(Rendezvous.PARTIES))));
        String problem = problem(names, parties);
        claims.send(
                ClaimNotice.open(new Claim(
                        id(),
                        isResource() ? Claim.Kind.RESOURCE : Claim.Kind.RENDEZVOUS,
                        claims.claimant(),
                        run(),
                        problem == null ? names : List.of(""),
                        (int) parties,
                        claims.grantsAround(node()),
                        startedAt(),
                        problem == null ? Claim.Status.WAITING : Claim.Status.REFUSED,
                        problem)),
                this::ask);
    }

    @Override
    void restore(Checkpoint.OpenAction stored) {
        if (stored.phase() == MissionView.Phase.SUSPENDED) {
            phase = stored.phase();
            over = true;
        } else {
            loop.execute(this::ask);
        }
    }

    /** A pause at a rendezvous waits for the answer: if the parties have met already, this one must succeed too. */
    @Override
    boolean cancel() {
        if (!isResource() && intent == Intent.SUSPEND && !over) {
            phase = MissionView.Phase.CANCELING;
            withdraw();
            return false;
        }
        close();
        return true;
    }

    @Override
    void expire() {
        super.expire();
        withdraw();
    }

    private void withdraw() {
        if (!withdrawing && !over) {
            withdrawing = true;
            claims.send(ClaimNotice.of(ClaimNotice.Type.WITHDRAW, id()), () -> {});
        }
    }

    @Override
    boolean stopsForPause() {
        return phase == MissionView.Phase.RUNNING;
    }

    @Override
    @Nullable
    String obstacle() {
        return over || obstacle.isEmpty() ? null : obstacle;
    }

    @Override
    boolean keepsAge() {
        return true;
    }

    @Override
    void stopped() {
        phase = MissionView.Phase.SUSPENDED;
    }

    @Override
    void leave() {
        over = true;
    }

    private boolean isResource() {
        return node().target() == ActionTarget.RESOURCE;
    }

    private static @Nullable String problem(List<String> names, double parties) {
        if (names.isEmpty() || names.size() > MAX_NAMES) {
            return "'name' must name 1 to " + MAX_NAMES + " resources";
        }
        if (!names.stream().allMatch(name -> !name.isBlank() && Labels.isShortLine(name))) {
            return "'name' must be one line of 1 to " + Labels.MAX_VALUE_LENGTH + " characters";
        }
        return parties >= 1 && parties <= MAX_PARTIES ? null : "'parties' must be 1 to " + MAX_PARTIES;
    }

    private void close() {
        if (!over) {
            over = true;
            claims.send(ClaimNotice.of(ClaimNotice.Type.CLOSE, id()), () -> {});
        }
    }

    private void ask() {
        if (!over) {
            var unused = claims.calls()
                    .awaitAnswer(id())
                    .whenComplete((answer, ownerIsAway) -> loop.execute(
                            answer == null ? () -> loop.after(RETRY_MILLIS, this::ask) : () -> answered(answer)));
        }
    }

    private void answered(ClaimAnswer answer) {
        if (answer.status() == Claim.Status.DEADLOCKED && !over) {
            // This halts the node, unless it is part of a clean-up.
            claims.deadlocked(node(), answer.message());
        }
        if (!over && answer.status() == Claim.Status.WAITING && !obstacle.equals(answer.message())) {
            obstacle = answer.message();
            claims.checkpoints().request();
        }
        if (over || answer.status() == Claim.Status.WAITING) {
            ask();
            return;
        }
        if (answer.status() == Claim.Status.WITHDRAWN && !expired) {
            // It was withdrawn for a pause, or while the mission was parked. A new attempt asks again.
            intent = Intent.SUSPEND;
        }
        if (isResource() && answer.status() == Claim.Status.GRANTED) {
            over = true;
        } else {
            close();
        }
        actions.ended(
                this,
                switch (answer.status()) {
                    case GRANTED -> Report.ActionStatus.of(id(), Report.ActionState.SUCCEEDED, "");
                    case WITHDRAWN ->
                        intent == Intent.SUSPEND
                                ? Report.ActionStatus.of(id(), Report.ActionState.CANCELED, "")
                                : Report.ActionStatus.of(id(), Report.ActionState.FAILED, Commands.TIMED_OUT);
                    default -> Report.ActionStatus.of(id(), Report.ActionState.FAILED, answer.message());
                });
    }
}
