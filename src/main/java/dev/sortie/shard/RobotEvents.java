package dev.sortie.shard;

import dev.sortie.common.Json;
import dev.sortie.model.Hold;
import dev.sortie.model.RobotView;
import dev.sortie.store.Change;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the fleet's event stream of one robot's state. It has one write under way at most, and then sends the latest. */
final class RobotEvents {
    /** The data of a {@code robot} event. */
    record State(
            String id,
            RobotView.@Nullable LinkState link,
            @Nullable String linkError,
            boolean blocked,
            @Nullable Hold hold,
            boolean deleted) {}

    private final ShardWriter writer;
    private final Supplier<State> current;
    private @Nullable State announced;
    private boolean writing;

    RobotEvents(ShardWriter writer, Supplier<State> current) {
        this.writer = writer;
        this.current = current;
    }

    void announceIfChanged() {
        State state = current.get();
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
