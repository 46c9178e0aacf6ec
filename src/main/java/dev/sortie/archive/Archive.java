package dev.sortie.archive;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.EventBatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.TreeView;
import dev.sortie.model.Wait;
import dev.sortie.script.Values;
import dev.sortie.store.Ids;
import dev.sortie.store.KeyClaim;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.tree.InvalidTreeException;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads missions from the store. Every method blocks. */
public final class Archive {
    private static final int WARM_UP_MISSIONS = 20;

    private final MissionStore store;
    private final Recipes recipes;

    /** {@code next} is the cursor of the next page, or null. */
    @Schema(name = "MissionPage")
    public record Page(List<MissionSummary> items, @Nullable String next) {
        /** Takes stored summaries, with one more than the limit if there is a next page. */
        public static Page of(List<String> summaries, int limit) {
            List<MissionSummary> items = summaries.stream()
                    .limit(limit)
                    .map(json -> Json.read(json, MissionSummary.class))
                    .toList();
            return new Page(
                    items, summaries.size() > limit ? items.get(limit - 1).id() : null);
        }
    }

    public Archive(MissionStore store, Recipes recipes) {
        this.store = store;
        this.recipes = recipes;
    }

    public Page list(Set<MissionState> states, @Nullable String robot, @Nullable String cursor, int limit) {
        Set<String> names = states.stream().map(MissionState::name).collect(Collectors.toSet());
        return Page.of(store.summaries(names, robot, cursor, limit + 1), limit);
    }

    /** The use of an idempotency key, if it has one. */
    public Optional<KeyClaim> claim(String key) {
        return Optional.ofNullable(store.claim(key));
    }

    /** The mission as of its last checkpoint. */
    public MissionRow row(String id) {
        MissionRow row = null;
        if (Ids.isMission(id)) {
            long length = store.checkpointLength(id);
            Work.count(Json.bytesToLoad(length));
            row = store.mission(id);
            Work.count((row == null ? 0 : HeapSize.text(row.checkpoint())) - Json.bytesToLoad(length));
        }
        if (row == null) {
            throw Refusal.noMission(id);
        }
        return row;
    }

    /** Reads a few running missions as a recovery would, so that no robot waits for a new process to load that code. */
    public void warmUpRecovery() {
        try {
            for (MissionSummary running : list(Set.of(MissionState.RUNNING), null, null, WARM_UP_MISSIONS)
                    .items()) {
                tree(row(running.id()));
            }
        } catch (RuntimeException e) {
            // A real recovery reports it.
        }
    }

    /** Reads no checkpoint, so it is never refused for want of memory. */
    public MissionSummary summary(String id) {
        String json = Ids.isMission(id) ? store.summary(id) : null;
        if (json == null) {
            throw Refusal.noMission(id);
        }
        MissionSummary summary = Work.unrefused(() -> Json.read(json, MissionSummary.class));
        if (!summary.state().isFinal() && summary.waitingFor() != Wait.RECOVERY) {
            throw Refusal.notOwner();
        }
        return summary;
    }

    /** Needs no tree, so that it also serves a mission whose plug-in is gone. */
    public MissionView view(String id) {
        return Work.briefly(() -> view(atRest(id)));
    }

    public TreeView tree(String id) {
        return showTree(id, tree -> TreeView.of(tree, Map.of()));
    }

    public <T> T showTree(String id, Function<TreeState, T> view) {
        try {
            return Work.briefly(() -> view.apply(tree(atRest(id))));
        } catch (IllegalArgumentException | InvalidTreeException e) {
            throw Refusal.conflict("The mission's tree cannot be shown: " + e.getMessage());
        }
    }

    public EventBatch events(String id, @Nullable Long seen) {
        MissionRow row = atRest(id);
        Long finalEventId = summary(row).finalEventId();
        if (finalEventId == null) {
            throw Refusal.notOwner();
        }
        long finalId = finalEventId;
        List<EventBatch.Event> events = new ArrayList<>();
        if (seen == null || seen < finalId - 1 || seen > finalId) {
            events.add(new EventBatch.Event(finalId - 1, "snapshot", Json.write(snapshot(row))));
        }
        if (seen == null || seen != finalId) {
            events.add(new EventBatch.Event(finalId, "state", Json.write(summary(row))));
        }
        return new EventBatch(events, true);
    }

    /** All that there is to tell of a parked mission. */
    public EventBatch parkedEvents(String id, long eventId) {
        return new EventBatch(List.of(new EventBatch.Event(eventId, "snapshot", Json.write(snapshot(row(id))))), false);
    }

    public List<Long> epochs() {
        return store.epochs();
    }

    /** The row of a mission that has ended or is parked. Any other is on a loop, or is being handed over to one. */
    private MissionRow atRest(String id) {
        MissionRow row = row(id);
        if (row.endedAt() == null && summary(row).waitingFor() != Wait.RECOVERY) {
            throw Refusal.notOwner();
        }
        return row;
    }

    private static MissionSummary summary(MissionRow row) {
        return Json.read(row.summary(), MissionSummary.class);
    }

    private TreeState tree(MissionRow row) {
        Program program = recipes.program(row.recipe());
        Work.count(program.stateBytes());
        return Checkpoint.read(row.checkpoint()).restore(program, MissionSnapshot.NO_COMMANDS);
    }

    private MissionView snapshot(MissionRow row) {
        try {
            return view(row).with(MissionSnapshot.touchedNodes(tree(row)), null);
        } catch (IllegalArgumentException | InvalidTreeException e) {
            return view(row).with(List.of(), null);
        }
    }

    private static MissionView view(MissionRow row) {
        Map<String, Object> blackboard = new TreeMap<>();
        Checkpoint.Progress progress = Checkpoint.Progress.START;
        try {
            Checkpoint checkpoint = Checkpoint.read(row.checkpoint());
            progress = checkpoint.progress();
            for (TreeCheckpoint.Entry entry : checkpoint.tree() == null
                    ? List.<TreeCheckpoint.Entry>of()
                    : checkpoint.tree().entries()) {
                if (entry.subtree() == null && entry.value() != null) {
                    blackboard.put(entry.key(), Values.forJson(Values.of(entry.value())));
                }
            }
        } catch (IllegalArgumentException e) {
            // The summary's error says why; the rest of the view stays empty.
            blackboard.clear();
        }
        return new MissionView(
                summary(row),
                blackboard,
                false,
                progress.ticks(),
                progress.skippedTicks(),
                progress.overruns(),
                List.of(),
                List.of(),
                progress.commands(),
                null,
                null);
    }
}
