package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.mission.checkpoint.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MissionTimeoutsTest implements MissionTimeouts.Listener {
    private final LoopFixture fixture = new LoopFixture();
    private final List<String> heard = new ArrayList<>();

    @Override
    public void timedOut(long limitMillis) {
        heard.add("timeout at " + fixture.loop.now());
    }

    @Override
    public void linkTimedOut(long limitMillis) {
        heard.add("link at " + fixture.loop.now());
    }

    @Override
    public void cleanupTimedOut(long limitMillis) {
        heard.add("clean-up at " + fixture.loop.now());
    }

    @Override
    public void startDue() {
        heard.add("start at " + fixture.loop.now());
    }

    @Test
    void theTimeoutCountsOnlyWhileTheMissionRuns() {
        MissionTimeouts timeouts = new MissionTimeouts(fixture.context, 1000L, 200, this);
        timeouts.setRunning(true, false);
        fixture.run(300);
        timeouts.setRunning(false, false);
        fixture.run(5000);
        assertThat(timeouts.used()).isEqualTo(new Checkpoint.Reading(500, false));

        timeouts.setRunning(true, false);
        fixture.run(5000);
        assertThat(heard).containsExactly("timeout at 5800");
    }

    @Test
    void theWaitForTheLinkBeginsAfreshWithEachOutage() {
        MissionTimeouts timeouts = new MissionTimeouts(fixture.context, null, 0, this);
        timeouts.setRunning(true, true);
        fixture.run(50_000);
        timeouts.setRunning(true, false);
        timeouts.setRunning(true, true);
        fixture.run(30_000);
        timeouts.setRunning(true, true);
        fixture.run(100_000);

        assertThat(heard).containsExactly("link at 110000");
    }
}
