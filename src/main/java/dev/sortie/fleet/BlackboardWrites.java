package dev.sortie.fleet;

import dev.sortie.common.Refusal;
import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.Program;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.MissionView;
import dev.sortie.script.Values;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.Place;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes the entries of a request, which are checked before they reach a loop. */
final class BlackboardWrites {
    /** They are written on the mission's loop, between other missions' ticks. */
    private static final int MAX_ENTRIES_AT_ONCE = 20_000;

    private BlackboardWrites() {}

    static CompletableFuture<MissionView> write(
            LocalFleet fleet, String id, Map<String, @Nullable Object> entries, BlackboardPatch.Kind kind, String by) {
        return CompletableFuture.supplyAsync(
                        () -> values(entries), fleet.pools().renderer())
                .thenCompose(values -> fleet.changeMission(
                        id,
                        mission -> mission.commands().write(values, kind, by),
                        null,
                        BlackboardWrites::viewWithWarnings));
    }

    static Map<String, @Nullable Object> values(Map<String, @Nullable Object> entries) {
        if (entries.size() > MAX_ENTRIES_AT_ONCE) {
            throw Refusal.invalid(
                    "The request writes more than the limit of " + MAX_ENTRIES_AT_ONCE + " entries at once.");
        }
        return Values.ofEach(entries);
    }

    /** A write does not reach an action that is under way, which whoever writes should be told. */
    private static MissionView viewWithWarnings(MissionSnapshot snapshot) {
        MissionView mission = snapshot.view();
        Program program = snapshot.tree().program();
        return mission.with(
                null,
                mission.actions().stream()
                        .filter(action -> !action.staleInputs().isEmpty())
                        .map(action -> {
                            Place place = program.definition(action.nodeId()).place();
                            return new Diagnostic(
                                    Diagnostic.Severity.WARNING,
                                    "stale-input",
                                    place.file(),
                                    place.line(),
                                    action.node(),
                                    "The action " + action.id() + " goes on with the '"
                                            + String.join("', '", action.staleInputs())
                                            + "' that it was sent. Under a RestartOnChange it would start over.");
                        })
                        .toList());
    }
}
