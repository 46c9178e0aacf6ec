package dev.sortie.shard;

import static java.util.Objects.requireNonNull;

import dev.sortie.archive.StoredShard;
import dev.sortie.common.Json;
import dev.sortie.model.Hold;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a shard's schedules from firing after a restore or a long outage, until the fleet is resumed. */
final class ScheduleHold {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduleHold.class);
    private static final String KIND = "schedule-hold";

    /**
     * The names in here are part of the stored format.
     *
     * @param only the schedules from before an outage. Null after a restore, which binds later ones too, as it may have lost the holds on their robots
     */
    record Stored(Hold hold, @Nullable Set<String> only) {}

    private final int shard;
    private final ShardWriter writer;
    private @Nullable Stored stored;

    ScheduleHold(int shard, ShardWriter writer) {
        this.shard = shard;
        this.writer = writer;
    }

    /** Call it before the outage is marked as handled. {@code outage} is null if none calls for a hold. */
    void restore(StoredShard found, @Nullable Hold outage) {
        found.documents().stream()
                .filter(document -> document.kind().equals(KIND))
                .forEach(document -> stored = Json.read(requireNonNull(document.body()), Stored.class));
        Set<String> names = new TreeSet<>(found.schedules().keySet());
        boolean followsRestore = stored != null && stored.only() == null;
        if (outage != null && found.state().restored()) {
            set(new Stored(outage, null));
        } else if (outage != null && !followsRestore && !names.isEmpty()) {
            set(new Stored(outage, names));
        }
        if (outage != null && !names.isEmpty()) {
            LOG.warn(
                    "{} These schedules are held: {}. Check them and their robots, then POST /fleet/resume",
                    outage.reason(),
                    String.join(", ", names));
        }
    }

    /** The hold that binds this schedule, if any. */
    @Nullable
    Hold on(String schedule) {
        return stored != null && (stored.only() == null || stored.only().contains(schedule)) ? stored.hold() : null;
    }

    void lift() {
        if (stored != null) {
            set(null);
        }
    }

    private void set(@Nullable Stored changed) {
        stored = changed;
        writer.commit(List.of(new Change.PutDocument(
                new Document(shard, KIND, "outage", changed == null ? null : Json.write(changed)))));
    }
}
