package dev.sortie.history;

import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.archive.Recipes;
import dev.sortie.mission.checkpoint.BlockWriter;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RecordStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Logs;
import dev.sortie.testing.Service;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;

/** Records that a test cannot wait for, or that a sound mission does not make, put in place of a real one's. */
class LongRecordTest {
    private static final long A_YEAR_OF_TICKS = 3_153_600_000L;
    private static final HistoryEntry CUT = new HistoryEntry.Truncated(0, "it was too long");

    private final ApplicationContext beans = Service.shared().context();

    @Test
    void ticksThatChangeNothingCostNothing() {
        History history = with(new HistoryEntry.Ticks(new long[] {10, A_YEAR_OF_TICKS}), CUT);
        String id = canceled("<ReactiveSequence><ScriptCondition code='true' _safety='true'/>"
                + "<Repeat num_cycles='-1'><Sleep msec='4000000000'/></Repeat></ReactiveSequence>");

        ReplayReport report = history.replay(id, null, RecordPoint.START);
        assertThat(report.ticks()).isEqualTo(A_YEAR_OF_TICKS);
        assertThat(report.matches()).isNull();
        assertThat(report.incomplete()).endsWith("because it was too long.");
        assertThat(new String(history.log(id, Logs.ALL_LINES).next(), UTF_8).lines())
                .hasSizeLessThan(100)
                .last()
                .asString()
                .contains("\"truncated\"", "\"tick\":" + A_YEAR_OF_TICKS);
    }

    @Test
    void aCommandThatTheTreeNoLongerGivesIsFound() {
        History history =
                with(new HistoryEntry.Ticks(new long[] {10, 3}), new HistoryEntry.Start(1, 1, "Dock", Map.of()));

        Difference difference = history.replay(canceled("<Sleep msec='600000'/>"), null, RecordPoint.START)
                .difference();
        assertThat(difference.tick()).isEqualTo(3);
        assertThat(difference.message()).isEqualTo("The replay gives no command where the mission starts Dock.");
    }

    @Test
    void anEndThatDiffersFromTheCheckpointIsFound() {
        String id = canceled("<Sleep msec='600000'/>");

        assertThat(with(new HistoryEntry.Write(0, 0, Map.of("x", 1)))
                        .replay(id, null, RecordPoint.START)
                        .difference()
                        .in())
                .isEqualTo("blackboard");
        assertThat(with(new HistoryEntry.Ticks(new long[] {10, 1}))
                        .replay(id, null, RecordPoint.START)
                        .difference()
                        .in())
                .isEqualTo("result");
    }

    private static String canceled(String nodes) {
        Client api = Service.shared().client();
        String id = api.submit(tree(nodes), "");
        api.awaitAt("/missions/" + id, mission -> mission.get("ticks").asInt() > 0);
        api.post("/missions/" + id + "/cancel").expect(200);
        api.awaitState(id, "CANCELED");
        return id;
    }

    private History with(HistoryEntry... entries) {
        MissionStore real = beans.getBean(MissionStore.class);
        RecordStore records = replacing(
                RecordStore.class,
                real.records(),
                "blocks",
                arguments -> IntStream.range((int) arguments[1], (int) arguments[1] + (int) arguments[2])
                        .mapToObj(part -> new RecordStore.Block(
                                part, part, BlockWriter.pack(part == 0 ? List.of(entries) : List.of()), false))
                        .toList());
        MissionStore store = replacing(MissionStore.class, real, "records", arguments -> records);
        return new History(store, beans.getBean(Recipes.class), Duration.ofSeconds(10));
    }

    private static <T> T replacing(Class<T> type, T real, String name, Function<Object[], Object> answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        method.getName().equals(name) ? answer.apply(arguments) : method.invoke(real, arguments)));
    }
}
