package dev.sortie.mission;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import org.jspecify.annotations.Nullable;

/** What users are told when a mission gives up on its robot, or cannot know what that did. */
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

    static Failure offline(long limitMillis, @Nullable String linkProblem, boolean hadActions) {
        return Failure.of(
                Failure.Kind.ROBOT,
                "The robot was offline for " + limitMillis / 1000 + " s: "
                        + requireNonNullElse(linkProblem, "it has not connected") + "."
                        + (hadActions ? " It may still be moving." : ""));
    }

    static String unexplained(Program program, RemoteAction node, boolean canceled) {
        return "After a restart, " + program.path(node.id())
                + (canceled
                        ? " turned out to be canceled. Someone may have"
                        : " was no longer known to the robot. It may have been completed, or someone may have")
                + " stopped it with a command that was never stored. Resume or cancel the mission.";
    }
}
