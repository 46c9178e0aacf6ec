package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.Commands;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RendezvousTest {
    private final World world = World.site(site -> {});

    private String arrive(String ports) {
        String id = world.submitWithoutRobot("<Rendezvous name='dock' " + ports + "/>");
        world.run(50);
        return id;
    }

    @Test
    void allPartiesGoOnWhenTheLastArrivesAlsoAcrossARestart() {
        List<String> early = List.of(arrive("parties='3'"), arrive("parties='3'"));
        world.restart(100);
        world.run(300);
        assertThat(early).map(id -> world.summary(id).waitingFor()).containsOnly(Wait.RENDEZVOUS);
        String last = arrive("parties='3'");
        assertThat(List.of(early.get(0), early.get(1), last)).map(world::state).containsOnly(MissionState.SUCCEEDED);
        assertThat(world.state(arrive("parties='3'"))).isEqualTo(MissionState.RUNNING);
    }

    @Test
    void aPartyThatIsCancelledTimedOutOrPausedIsNotCounted() {
        world.command(arrive(""), Command.CANCEL);
        String late = arrive("timeout_ms='500'");
        world.run(500);
        assertThat(world.summary(late).error().message()).endsWith(Commands.TIMED_OUT);
        RecordCheck.of(world, late);
        String paused = arrive("");
        world.command(paused, Command.PAUSE);
        String waiting = arrive("");
        assertThat(world.state(waiting)).isEqualTo(MissionState.RUNNING);
        world.command(paused, Command.RESUME);
        world.run(50);
        assertThat(List.of(paused, waiting)).map(world::state).containsOnly(MissionState.SUCCEEDED);
        assertThat(world.store.documents).isEmpty();
    }

    @Test
    void atTheMomentOfATimeoutBothSucceedOrNeither() {
        Set<MissionState> outcomes = new HashSet<>();
        for (int delay = 0; delay < 40; delay++) {
            String first = arrive("timeout_ms='100'");
            world.run(delay);
            String second = arrive("timeout_ms='100'");
            world.run(300);
            assertThat(world.state(second)).isEqualTo(world.state(first));
            outcomes.add(world.state(first));
        }
        assertThat(outcomes).containsOnly(MissionState.SUCCEEDED, MissionState.FAILED);
    }

    @Test
    void aTimeoutThatComesWhileAPauseIsBeingUndoneStillCounts() {
        String id = arrive("timeout_ms='200'");
        world.commitMillis = () -> 500;
        Stream.of(Command.PAUSE, Command.RESUME).forEach(command -> {
            var unused = world.fleet().command(id, command, "tester");
        });
        world.run(5000);
        assertThat(world.state(id)).isEqualTo(MissionState.FAILED);
    }

    @Test
    void partiesMustAgreeOnTheirNumber() {
        String first = arrive("parties='3'");
        assertThat(world.summary(arrive("parties='2'")).error().message())
                .contains("expects 2 parties", first, "waits for 3");
        assertThat(world.summary(arrive("parties='5000'")).error().message()).contains("'parties' must be 1 to");
    }

    @Test
    void aNameThatLooksLikeATemplateIsRefused() {
        assertThatThrownBy(() -> world.submitWithoutRobot("<Rendezvous name='order-{n}'/>"))
                .hasMessageContaining("is not filled in");
    }
}
