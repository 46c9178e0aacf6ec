package dev.sortie.mission;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import org.jspecify.annotations.Nullable;

/** The two ways in which a mission gives up on its robot, as users are told them. */
final class RobotFailures {
    private RobotFailures() {}

    static Failure cancelUnconfirmed(Program program, RemoteAction node, long limitMillis) {
        return Failure.at(
                Failure.Kind.ROBOT,
                program,
                node.id(),
                "The robot did not confirm the cancel of ",
                " within " + limitMillis / 1000 + " s, and may still be moving.");
    }

    static Failure offline(long limitMillis, @Nullable String linkProblem) {
        return Failure.of(
                Failure.Kind.ROBOT,
                "The robot was offline for " + limitMillis / 1000 + " s: "
                        + requireNonNullElse(linkProblem, "it has not connected") + ".");
    }
}
