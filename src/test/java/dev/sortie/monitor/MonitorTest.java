package dev.sortie.monitor;

import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Relay;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.msgpack.core.MessagePack;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZFrame;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

/** A ZeroMQ client in Groot2's place. The expected statuses and transitions are those of BehaviorTree.CPP 4.10 on the same tree. */
class MonitorTest {
    private static final String TREE =
            file("""
            <Sequence>
              <Script code="n := 2.5; place := 'dock'"/>
              <Fallback><AlwaysFailure/><SubTree ID="Leg" name="leg" to="{place}" tries="3"/></Fallback>
              <AlwaysSuccess/>
            </Sequence>""", tree("Leg", "<Sequence><Script code='seen := to'/><AskOperator question='On?'/></Sequence>"));

    private final ZContext zmq = new ZContext();
    private final List<String> notes = new CopyOnWriteArrayList<>();
    private final Client api = Service.shared().client();
    private ZMQ.Socket groot;
    private Groot2Server server;
    private Thread following;

    @AfterEach
    void stop() {
        zmq.close();
        if (server != null) {
            following.interrupt();
            server.close();
        }
    }

    private void monitor(String url, String mission, Clock clock) throws IOException {
        MissionFollower follower = new MissionFollower(new MissionClient(url, mission, null, null), clock, notes::add);
        int port = await().ignoreExceptions().pollDelay(Duration.ZERO).until(() -> serve(follower), found -> true);
        following = new Thread(new FutureTask<>(() -> {
            follower.follow();
            return null;
        }));
        following.start();
        groot = zmq.createSocket(SocketType.REQ);
        groot.setReceiveTimeOut(30_000);
        // A JeroMQ socket that connects now and then never begins its handshake. This has it try again.
        groot.setHandshakeIvl(1000);
        groot.connect("tcp://127.0.0.1:" + port);
    }

    /** Fails if the port after a free one is taken. */
    private int serve(MissionFollower follower) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        server = new Groot2Server(follower, port, notes::add);
        return port;
    }

    private List<byte[]> ask(char type, String... arguments) {
        ZMsg request = ZMsg.newStringMsg(arguments);
        request.push(new byte[] {2, (byte) type, 9, 8, 7, 6});
        request.send(groot);
        return ZMsg.recvMsg(groot).stream().map(ZFrame::getData).toList();
    }

    private List<String> texts(char type, String... arguments) {
        return ask(type, arguments).stream()
                .map(frame -> new String(frame, UTF_8))
                .toList();
    }

    /** Each record of a reply as {@code node:status}, after skipping its time. */
    private String records(char type, int timeBytes) {
        List<byte[]> reply = ask(type);
        if (reply.get(0).length != 22) {
            return new String(reply.get(1), UTF_8);
        }
        ByteBuffer body = ByteBuffer.wrap(reply.get(1)).order(ByteOrder.LITTLE_ENDIAN);
        List<String> records = new ArrayList<>();
        while (body.hasRemaining()) {
            records.add(body.position(body.position() + timeBytes).getShort() + ":" + body.get());
        }
        return String.join(" ", records);
    }

    private void awaitStatuses(String expected) {
        await().pollInSameThread()
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(records('S', 0)).startsWith(expected));
    }

    private String blackboards(String names) throws IOException {
        return MessagePack.newDefaultUnpacker(ask('B', names).get(1))
                .unpackValue()
                .toJson();
    }

    private void answer(String mission) {
        api.json("POST", "/missions/" + mission + "/answer", Map.of("answer", "yes"))
                .expect(200);
    }

    @Test
    void showsAMissionToItsEnd() throws IOException {
        String mission = api.submit(TREE, "");
        monitor(api.base(), mission, Clock.systemUTC());

        assertThat(ask('T').get(0)).hasSize(22).startsWith(2, 'T', 9, 8, 7, 6);
        assertThat(texts('T').get(1))
                .contains(
                        "<SubTree ID=\"Leg\" _fullpath=\"leg\" _uid=\"5\"",
                        "<BehaviorTree ID=\"Leg\" _fullpath=\"leg\">",
                        "<input_port name=\"_autoremap\"");
        awaitStatuses("1:1 2:2 3:1 4:3 5:1 9:0 6:1 7:2 8:1");
        assertThat(blackboards("Main;leg;other"))
                .isEqualTo("{\"Main\":{\"n\":2.5,\"place\":\"dock\"},\"leg\":{\"seen\":\"dock\",\"tries\":3},"
                        + "\"ROOT\":{\"n\":2.5,\"place\":\"dock\"}}");
        assertThat(blackboards("other")).isEqualTo("null");

        assertThat(texts('r', "start").get(1)).matches("\\d{16}");
        answer(mission);
        awaitStatuses("1:12 2:12 3:12 4:13 5:12 9:12 6:12 7:12 8:12");
        assertThat(records('t', 6)).isEqualTo("8:2 7:0 8:0 6:2 6:0 5:2 4:0 5:0 3:2 9:2 2:0 3:0 9:0 1:2 1:0");
        assertThat(records('t', 6)).isEmpty();
        await().until(() -> !following.isAlive());
        assertThat(notes).endsWith("The mission is SUCCEEDED.");
        assertThat(blackboards("leg")).contains("dock");
    }

    @Test
    void refusesBreakpointsAndGoesOnAfterBadRequests() throws IOException {
        String mission = api.submit(TREE, "");
        monitor(api.base(), mission, Clock.systemUTC());

        assertThat(texts('I', "{\"uid\": 8}"))
                .startsWith("error")
                .last()
                .asString()
                .startsWith("Sortie has no breakpoints");
        assertThat(texts('D')).endsWith("[]");
        assertThat(ask('A')).hasSize(1);
        assertThat(texts('B')).containsExactly("error", "must be 2 parts message");
        assertThat(texts('B', "a", "b", "c", "d")).containsExactly("error", "must be 2 parts message");
        assertThat(texts('?')).containsExactly("error", "Request not recognized");
        groot.send("");
        assertThat(ZMsg.recvMsg(groot).getLast().getString(UTF_8)).isEqualTo("wrong request header");

        api.post("/missions/" + mission + "/cancel").expect(200);
        awaitStatuses("1:11 2:12 3:11 4:13 5:11 9:0 6:11 7:12 8:11");
    }

    @Test
    void anotherTreeHasAnotherId() throws IOException {
        String mission = api.submit(file("<Sequence><AskOperator question='On?'/></Sequence>"), "");
        monitor(api.base(), mission, Clock.systemUTC());
        awaitStatuses("1:1 2:1");
        byte[] before = ask('S').get(0);

        api.post("/missions/" + mission + "/pause").expect(200);
        api.xml(
                        "PUT",
                        "/missions/" + mission + "/tree",
                        file("<Sequence><AlwaysFailure/><AskOperator question='On?'/></Sequence>"))
                .expect(200);

        awaitStatuses("1:1 2:0 3:1");
        assertThat(ask('S').get(0)).isNotEqualTo(before);
        assertThat(texts('T').get(1)).contains("<AlwaysFailure name");
        api.post("/missions/" + mission + "/cancel").expect(200);
    }

    @Test
    void anUnknownMissionIsRefusedWithTheServicesWords() {
        assertThatThrownBy(() -> monitor(api.base(), "none", Clock.systemUTC()))
                .isInstanceOf(MissionClient.Refused.class)
                .hasMessageContaining("404", "none");
    }

    @Test
    void oldStatusesAreNotPassedOffAsLiveAndTheLinkComesBack() throws IOException {
        String mission = api.submit(TREE, "");
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        InstantSource time = now::get;
        try (Relay relay = new Relay(URI.create(api.base()).getPort())) {
            monitor("http://127.0.0.1:" + relay.port(), mission, time.withZone(ZoneOffset.UTC));
            awaitStatuses("1:1");

            relay.setCut(true);
            await().until(() -> notes.stream().anyMatch(note -> note.startsWith("Lost the service")));
            now.set(now.get().plusSeconds(3));
            awaitStatuses("Sortie cannot be reached");
            answer(mission);
            relay.setCut(false);

            awaitStatuses("1:12");
        }
    }
}
