package dev.sortie.shard;

import dev.sortie.common.Json;
import dev.sortie.model.EventData;
import dev.sortie.store.Change;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the fleet's event stream of one robot's state. It has one write under way at most, and then sends the latest. */
final class RobotEvents {
    private final ShardWriter writer;
    private final Supplier<EventData.RobotChange> current;
    private EventData.@Nullable RobotChange announced;
    private boolean writing;

    RobotEvents(ShardWriter writer, Supplier<EventData.RobotChange> current) {
        this.writer = writer;
        this.current = current;
    }

    void announceIfChanged() {
        EventData.RobotChange state = current.get();
        if (!writing && !state.equals(announced)) {
            announced = state;
            writing = true;
            writer.commit(List.of(new Change.Announce("robot", state.id(), Json.write(state))), () -> {
                writing = false;
                announceIfChanged();
            });
        }
    }
}
