package dev.sortie.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.testing.Client;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/**
 * Many missions on the packaged jar, with default settings and a heap of 1 GB. Arguments: a scenario, and optionally the
 * number of missions and further options for the service's JVM.
 *
 * <ul>
 *   <li>{@code busy}: 20,000 missions of fleet.xml, none of whose ticks can be skipped;
 *   <li>{@code waiting}: 100,000 patrols that wait;
 *   <li>{@code streams}: 5,000 busy missions and 2,000 SSE clients, of which 100 never read;
 *   <li>{@code exploring}: 5,000 busy missions, first alone and then beside one exploration after another;
 *   <li>{@code overload}: busy missions until the service refuses more.
 * </ul>
 */
public final class FleetBenchmark {
    private static final int SECONDS = Integer.getInteger("seconds", 30);
    private static final int CLIENTS = 8;
    private static final int STREAMS = 2000;
    private static final int STALLED = 100;
    private static final int REFUSALS_THAT_END_AN_OVERLOAD = 2000;

    private FleetBenchmark() {}

    public static void main(String[] args) throws Exception {
        String scenario = args.length > 0 ? args[0] : "busy";
        int count = args.length > 1
                ? Integer.parseInt(args[1])
                : Map.of("busy", 20_000, "waiting", 100_000, "streams", 5000, "exploring", 5000, "overload", 200_000)
                        .get(scenario);
        String busy = Files.readString(Path.of("src/test/resources/bench/fleet.xml"));
        String tree = scenario.equals("waiting")
                ? busy.replace("<Script code=\"battery -= 0.0001\" />", "")
                        .replaceAll("msec=\"(\\d+)\"", "msec=\"$1000\"")
                : busy;
        Path folder = Files.createTempDirectory("sortie-bench-");
        List<String> options =
                Stream.concat(Stream.of("-Xmx1g"), Stream.of(args).skip(2)).toList();
        try (SortieProcess sortie = new SortieProcess(folder, SortieProcess.freePort(), options, Map.of());
                Selector streams = Selector.open()) {
            Client api = sortie.awaitReady().client();
            api.submit(tree, "");
            long heapBefore = liveHeap(sortie);
            List<String> ids = submit(api, tree, count - 1, scenario.equals("overload"));
            List<SocketChannel> sockets = scenario.equals("streams") ? subscribe(sortie, ids, streams) : List.of();
            drain(streams, SECONDS);
            Samples before = Samples.of(sortie);
            long bytes = drain(streams, SECONDS);
            Samples.of(sortie).printSince(before);
            if (scenario.equals("exploring")) {
                explore(sortie, api);
            }
            System.out.printf(
                    "%d bytes of heap a mission; %d streams got %d kB a second%n",
                    (liveHeap(sortie) - heapBefore) / ids.size(), sockets.size(), bytes / 1000 / SECONDS);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    private static void explore(SortieProcess sortie, Client api) throws IOException {
        Map<String, Object> request = Map.of(
                "tree", Files.readString(Path.of("src/test/resources/bench/rounds.xml")),
                "blackboard", Map.of("delivered", 0, "missed", 0));
        Samples before = Samples.of(sortie);
        for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS); System.nanoTime() < end; ) {
            JsonNode result = api.json("POST", "/explorations", request).expect(200);
            System.out.printf(
                    "%s states in %s ns: %s%n",
                    result.get("states"), result.get("elapsedNanos"), result.get("message"));
        }
        Samples.of(sortie).printSince(before);
    }

    /** A refused submission is repeated a little later, as a fleet backend would. */
    private static List<String> submit(Client api, String tree, int count, boolean untilRefused) throws Exception {
        List<String> ids = Collections.synchronizedList(new ArrayList<>());
        AtomicInteger left = new AtomicInteger(count);
        AtomicInteger refusals = new AtomicInteger();
        long began = System.nanoTime();
        Callable<Void> client = () -> {
            while (refusals.get() < REFUSALS_THAT_END_AN_OVERLOAD && left.getAndDecrement() > 0) {
                Client.Reply reply = api.xml("POST", "/missions", tree);
                if (reply.status() == 429) {
                    refusals.incrementAndGet();
                    left.incrementAndGet();
                    TimeUnit.MILLISECONDS.sleep(untilRefused ? 100 : 250);
                } else {
                    ids.add(reply.expect(201).get("id").asString());
                }
            }
            return null;
        };
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try {
            for (var done : clients.invokeAll(Collections.nCopies(CLIENTS, client))) {
                done.get();
            }
        } finally {
            clients.shutdown();
        }
        System.out.printf(
                "%d missions accepted in %.1f s; %d refusals%n",
                ids.size(), (double) (System.nanoTime() - began) / 1e9, refusals.get());
        return ids;
    }

    private static List<SocketChannel> subscribe(SortieProcess sortie, List<String> ids, Selector selector)
            throws IOException {
        List<SocketChannel> sockets = new ArrayList<>();
        for (int i = 0; i < STREAMS; i++) {
            SocketChannel socket =
                    SocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, i < STALLED ? 1024 : 65_536);
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), sortie.port()));
            socket.write(UTF_8.encode(
                    "GET /missions/" + ids.get(i % ids.size()) + "/events HTTP/1.1\r\nHost: localhost\r\n\r\n"));
            if (i >= STALLED) {
                socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            }
            sockets.add(socket);
        }
        return sockets;
    }

    /** Reads the streams for a while, in rounds, so that this process takes little from the service's cores. */
    private static long drain(Selector selector, int seconds) throws IOException, InterruptedException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(65_536);
        long bytes = 0;
        for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
                System.nanoTime() < end;
                TimeUnit.MILLISECONDS.sleep(20)) {
            selector.selectNow();
            for (SelectionKey key : selector.selectedKeys()) {
                bytes += ((SocketChannel) key.channel()).read(buffer.clear());
            }
            selector.selectedKeys().clear();
        }
        return bytes;
    }

    private static long liveHeap(SortieProcess sortie) throws IOException {
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        String.valueOf(sortie.process().pid()),
                        "GC.class_histogram")
                .start();
        return Long.parseLong(
                StringUtils.substringAfterLast(new String(jcmd.getInputStream().readAllBytes(), UTF_8).strip(), " "));
    }
}
