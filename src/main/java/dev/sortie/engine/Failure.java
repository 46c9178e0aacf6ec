package dev.sortie.engine;

import static dev.sortie.engine.Status.SKIPPED;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.tree.Place;
import org.jspecify.annotations.Nullable;

/**
 * Why a run did not succeed.
 *
 * @param node the path of the node that it began at, if any
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Failure(
        Kind kind,
        String message,
        @Nullable String node,
        @Nullable Integer nodeId,
        @Nullable String file,
        @Nullable Integer line) {

    public enum Kind {
        /** The tree returned FAILURE. */
        FAILURE,
        /** The tree returned SKIPPED. */
        SKIPPED,
        /** A script or a node could not be evaluated. */
        ERROR,
        /** The mission ran out of its time. */
        TIMEOUT,
        /** The robot was lost, does not offer a leaf, or did not confirm a cancel. */
        ROBOT,
        /** What was stored for the mission could not be read. */
        RECOVERY,
        /** The mission had not started by its {@code startBy}. */
        EXPIRED,
        /** The mission was the youngest of several that waited for each other's resources. */
        DEADLOCK
    }

    public static Failure of(Kind kind, String message) {
        return new Failure(kind, message, null, null, null, null);
    }

    public static Failure of(Program program, TickError error) {
        return at(Kind.ERROR, program, error.node(), "Error in ", ": " + error.getMessage());
    }

    /** For a tree that returned FAILURE or SKIPPED. */
    public static Failure ofResult(RunRecords state, int result) {
        if (result == SKIPPED) {
            return at(Kind.SKIPPED, state.program(), 1, "The tree returned SKIPPED: nothing ran under ", "");
        }
        String reason = state.message(state.culprit());
        return at(
                Kind.FAILURE,
                state.program(),
                state.culprit(),
                "The tree returned FAILURE: ",
                " failed" + (reason.isEmpty() ? "" : ": " + reason));
    }

    public static Failure at(Kind kind, Program program, int id, String before, String after) {
        Place place = program.definition(id).place();
        String path = program.path(id);
        return new Failure(kind, before + path + " (" + place + ")" + after, path, id, place.file(), place.line());
    }
}
