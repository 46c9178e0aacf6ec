package dev.sortie.dispatch;

import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.store.MissionStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks all shards for their robots while missions wait, so that a fleet without pools pays nothing for them. A shard
 * that has been asked lately also reports each change of a robot's availability by itself.
 */
final class Surveys {
    static final long PERIOD_MILLIS = 500;

    /** A shard that takes longer is passed over, so that a lost replica keeps no other's robots from working. */
    private static final long TIMEOUT_MILLIS = 250;

    private static final long LEAST_GAP_MILLIS = 20;

    interface Listener {
        /** The telemetry keys that are wanted, or null if no survey is. */
        @Nullable
        Set<String> surveyBegins();

        void surveyEnded();
    }

    private final Loop loop;
    private final PoolDispatcher.Host host;
    private final Roster roster;
    private final Listener listener;
    private final Timer timer;

    /** For each shard that has yet to answer, when it was asked. */
    private final Map<Integer, Long> asked = new HashMap<>();

    private final Set<Integer> awaited = new HashSet<>();
    private long beganAt = Long.MIN_VALUE / 2;
    private boolean underWay;
    private boolean wantedSoon;
    private boolean missedOne;

    Surveys(Loop loop, PoolDispatcher.Host host, Roster roster, Listener listener) {
        this.loop = loop;
        this.host = host;
        this.roster = roster;
        this.listener = listener;
        timer = Timer.of(loop, () -> {
            if (underWay) {
                end();
            } else {
                begin();
            }
        });
    }

    void requestSoon() {
        wantedSoon = true;
        if (!underWay) {
            timer.fireBy(Math.max(loop.now(), beganAt + LEAST_GAP_MILLIS));
        }
    }

    private void begin() {
        wantedSoon = false;
        missedOne = false;
        Set<String> keys = listener.surveyBegins();
        if (keys == null) {
            return;
        }
        underWay = true;
        beganAt = loop.now();
        timer.fireAt(beganAt + TIMEOUT_MILLIS);
        for (int number = 0; number < MissionStore.SHARDS; number++) {
            int shard = number;
            Long since = asked.putIfAbsent(shard, beganAt);
            if (since == null) {
                awaited.add(shard);
                var unused = host.survey(shard, keys)
                        .whenComplete((robots, ownerIsAway) -> loop.execute(() -> answered(shard, robots)));
            } else if (beganAt - since > 4 * PERIOD_MILLIS) {
                roster.unreachable(shard);
            }
        }
    }

    private void answered(int shard, @Nullable List<Candidate> robots) {
        asked.remove(shard);
        if (robots == null) {
            roster.unreachable(shard);
            missedOne = true;
        } else {
            roster.surveyed(shard, robots);
        }
        if (awaited.remove(shard) && awaited.isEmpty()) {
            end();
        }
    }

    private void end() {
        underWay = false;
        awaited.clear();
        // Surveys take a quarter of the time at most, however large the fleet is.
        long gap = Math.max(LEAST_GAP_MILLIS, 4 * (loop.now() - beganAt));
        long period = missedOne ? PERIOD_MILLIS / 5 : PERIOD_MILLIS;
        timer.fireAt(beganAt + (wantedSoon ? Math.min(gap, period) : period));
        listener.surveyEnded();
    }
}
