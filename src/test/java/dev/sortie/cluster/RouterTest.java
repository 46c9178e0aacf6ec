package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetCall;
import dev.sortie.fleet.LocateMission;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import dev.sortie.model.Command;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.Submission;
import dev.sortie.model.Submitted;
import dev.sortie.script.ScriptException;
import dev.sortie.store.MissionStore;
import dev.sortie.testing.FleetCalls;
import dev.sortie.testing.Relay;
import dev.sortie.tree.Sources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.ReflectionUtils;

/** Requests over real connections to owners that fail at the worst moment. */
class RouterTest {
    private static final Credentials CREDENTIALS = new Credentials(Credentials.generate());
    private static final String MISSION = "01900000-0000-7000-8000-000000000005";
    private static final MissionSummary SUMMARY =
            Json.read("{\"id\":\"m\",\"tickPeriodMs\":10,\"priority\":0,\"preempt\":false}", MissionSummary.class);
    private static final Submission SUBMISSION =
            new Submission(Sources.of("<root/>"), null, null, null, Map.of(), 10, 0, false, null, null, "test");

    private final ExecutorService coder = Executors.newSingleThreadExecutor();
    private final Directory directory = new Directory(CREDENTIALS.grpcClient());
    private final MemoryBudget ownBudget = new MemoryBudget(384 << 20);
    private final Owner first = new Owner(CREDENTIALS);
    private final Owner second = new Owner(CREDENTIALS);

    private record Call(List<Object> arguments, CompletableFuture<Object> result) {}

    /** A replica that answers when the test says so. */
    private final class Owner {
        final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
        final Fleet fleet = new Fleet() {
            @Override
            @SuppressWarnings("unchecked") // Each test answers with what its call returns.
            public <T> CompletableFuture<T> call(FleetCall<T> request) {
                Call call = new Call(arguments(request), new CompletableFuture<>());
                if (request instanceof FleetCall.Ping) {
                    call.result().complete(true);
                } else if (request instanceof LocateMission) {
                    call.result().complete(List.of());
                } else {
                    calls.add(call);
                }
                return (CompletableFuture<T>) call.result();
            }
        };
        final MemoryBudget budget = new MemoryBudget(384 << 20);
        final PeerServer server;

        Owner(Credentials credentials) {
            server = new PeerServer(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                    credentials.grpcServer(),
                    fleet,
                    (robot, authorization) -> null,
                    coder,
                    budget);
        }

        Call next() {
            return await().atMost(Duration.ofSeconds(30)).until(calls::poll, Objects::nonNull);
        }
    }

    @AfterEach
    void close() {
        loseTheOwner();
        first.server.close();
        second.server.close();
        coder.shutdown();
    }

    @Test
    void aSubmissionWhoseReplyWasLostIsRepeatedUnderOneKey() {
        giveAllTo(first.server.port());
        CompletableFuture<Submitted> result = fleet().submit(SUBMISSION);
        Submission sent = (Submission) first.next().arguments().get(0);

        loseTheOwner();
        giveAllTo(second.server.port());
        Call again = second.next();
        again.result().complete(new Submitted(null, true));

        assertThat(sent.key()).isNotNull();
        assertThat(again.arguments()).containsExactly(sent);
        assertThat(result.join().repeated()).isFalse();
    }

    @Test
    void theNextOwnersRefusalDoesNotDenyWhatTheLostOneMayHaveDone() {
        giveAllTo(first.server.port());
        CompletableFuture<Submitted> result = fleet().submit(SUBMISSION);
        first.next();

        loseTheOwner();
        giveAllTo(second.server.port());
        second.next().result().completeExceptionally(Refusal.storeDown());

        assertThatThrownBy(result::join)
                .hasMessageContainingAll("may or may not", "Repeat the request")
                .hasMessageNotContaining("nothing was changed");
    }

    @Test
    void aWriteWhoseReplyWasLostIsNotRepeated() {
        giveAllTo(first.server.port());
        CompletableFuture<MissionView> result = fleet().write(MISSION, Map.of("go", true), "test");
        first.next();

        loseTheOwner();
        giveAllTo(second.server.port());

        assertThatThrownBy(result::join).hasMessageContaining("may or may not");
        assertThat(second.calls).isEmpty();
    }

    @Test
    void aWriteIsKeptFromAFrozenOwnerAndGoesToTheNext() throws IOException {
        try (Relay frozen = new Relay(first.server.port())) {
            frozen.freezeAfter(0);
            giveAllTo(frozen.port());
            CompletableFuture<MissionView> result = fleet().write(MISSION, Map.of("go", true), "test");

            loseTheOwner();
            giveAllTo(second.server.port());
            second.next().result().completeExceptionally(Refusal.conflict("It arrived."));

            assertThatThrownBy(result::join).hasRootCauseMessage("It arrived.");
            assertThat(first.calls).isEmpty();
        }
    }

    @Test
    void aRequestFollowsItsShardAndArrivesUnchanged() {
        Map<String, Object> entries = Map.of("half a pair", "\uD83E", "huge", Double.POSITIVE_INFINITY, "zero", -0.0);
        giveAllTo(first.server.port());
        CompletableFuture<MissionView> result = fleet().write(MISSION, entries, "test");
        Call early = first.next();

        giveAllTo(second.server.port());
        early.result().completeExceptionally(Refusal.notOwner());
        Call again = second.next();
        again.result().completeExceptionally(new ScriptException("too large"));

        assertThat(again.arguments()).containsExactly(MISSION, entries, "test");
        assertThatThrownBy(result::join)
                .cause()
                .isInstanceOf(ScriptException.class)
                .hasMessage("too large");
    }

    @Test
    void nothingIsSentToAReplicaOfAnotherClusterAndTheWaitEnds() {
        Owner stranger = new Owner(new Credentials(Credentials.generate()));
        try (PeerServer server = stranger.server) {
            giveAllTo(server.port());
            assertThatThrownBy(fleet(Duration.ofMillis(100)).mission(MISSION)::join)
                    .cause()
                    .isInstanceOfSatisfying(
                            Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.UNAVAILABLE));
            assertThat(stranger.calls).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withoutRoomLargeMessagesAreRefusedButACancelIsAnswered(boolean onTheOwner) {
        giveAllTo(first.server.port());
        Map<String, Object> large = Map.of("a", "x".repeat(1 << 20));
        MissionView view = new MissionView(SUMMARY, large, false, 7, 0, 0, List.of(), List.of(), List.of(), null, null);
        MemoryBudget budget = onTheOwner ? first.budget : ownBudget;
        try (Reservation others = budget.reserve(MemoryBudget.Use.MESSAGES)) {
            others.add(budget.limit(MemoryBudget.Use.MESSAGES));

            assertOverloaded(fleet().write(MISSION, large, "test"));
            assertThat(first.calls).isEmpty();

            CompletableFuture<MissionView> read = fleet().mission(MISSION);
            first.next().result().complete(view);
            assertOverloaded(read);

            CompletableFuture<MissionView> canceled = fleet().command(MISSION, Command.CANCEL, "test");
            first.next().result().complete(view);
            assertThat(canceled.join().ticks()).isEqualTo(7);
            assertThat(canceled.join().blackboard()).isNull();
        }

        CompletableFuture<MissionView> later = fleet().mission(MISSION);
        first.next().result().complete(view);
        assertThat(later.join().blackboard()).isEqualTo(large);
        await().until(() ->
                first.budget.used(MemoryBudget.Use.MESSAGES) + ownBudget.used(MemoryBudget.Use.MESSAGES) == 0);
    }

    private static void assertOverloaded(CompletableFuture<?> result) {
        assertThatThrownBy(result::join)
                .cause()
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.OVERLOADED));
    }

    private FleetCalls fleet() {
        return fleet(Duration.ofSeconds(30));
    }

    private FleetCalls fleet(Duration ownerTimeout) {

        return new FleetCalls(
                new Router(first.fleet, shard -> false, directory, coder, ownBudget, ownerTimeout, () -> {}));
    }

    private static List<Object> arguments(FleetCall<?> request) {
        return Stream.of(request.getClass().getRecordComponents())
                .map(field -> ReflectionUtils.invokeMethod(field.getAccessor(), request))
                .toList();
    }

    private void giveAllTo(int port) {
        IntStream.range(0, MissionStore.SHARDS).forEach(shard -> directory.put(shard, "127.0.0.1:" + port));
    }

    private void loseTheOwner() {
        IntStream.range(0, MissionStore.SHARDS).forEach(shard -> directory.remove(shard, true));
    }
}
