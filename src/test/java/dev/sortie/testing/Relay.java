package dev.sortie.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A TCP relay on loopback that can fall silent without closing anything, as a frozen process or a cut cable does. */
public final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong allowance = new AtomicLong(Long.MAX_VALUE);
    private volatile IntPredicate avoided = port -> false;
    private volatile boolean cut;
    private volatile Set<InetAddress> unheard = Set.of();

    /** With several targets it is a load balancer: each connection goes to the next one that listens. */
    public Relay(int... targetPorts) throws IOException {
        threads.execute(() -> {
            try {
                for (int turn = 0; ; turn++) {
                    Socket client = listener.accept();
                    if (cut) {
                        client.close();
                        continue;
                    }
                    sockets.add(client);
                    connect(client, targetPorts, turn);
                }
            } catch (IOException closed) {
                // The relay has been closed.
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Carries about this many more bytes, then holds everything back until {@link #thaw}. */
    public void freezeAfter(long bytes) {
        allowance.set(bytes);
    }

    /** Holds back what passes between the target and clients at these addresses, until it is called again. */
    public void freezeClients(Set<InetAddress> addresses) {
        unheard = addresses;
    }

    public boolean frozen() {
        return allowance.get() <= 0;
    }

    public void thaw() {
        allowance.set(Long.MAX_VALUE);
    }

    /** Sends no new connection to the targets that pass this test, as after failed health checks. */
    public void avoid(IntPredicate ports) {
        avoided = ports;
    }

    private void connect(Socket client, int[] targets, int turn) throws IOException {
        int[] ports = IntStream.of(targets).filter(avoided.negate()).toArray();
        for (int tried = 0; tried < ports.length; tried++) {
            try {
                Socket target = new Socket(InetAddress.getLoopbackAddress(), ports[(turn + tried) % ports.length]);
                sockets.add(target);
                threads.execute(() -> carry(client, target, client.getInetAddress()));
                threads.execute(() -> carry(target, client, client.getInetAddress()));
                return;
            } catch (SocketException nobodyListens) {
                // The next one may.
            }
        }
        client.close();
    }

    /** While the relay is cut, it ends every connection, old or new. */
    public void setCut(boolean isCut) throws IOException {
        cut = isCut;
        if (isCut) {
            endConnections();
        }
    }

    private void carry(Socket from, Socket to, InetAddress client) {
        byte[] buffer = new byte[8192];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int length = 0; length >= 0; ) {
                to.getOutputStream().write(buffer, 0, length);
                allowance.addAndGet(-length);
                length = from.getInputStream().read(buffer);
                while (frozen() || unheard.contains(client)) {
                    Thread.sleep(20);
                }
            }
        } catch (IOException | InterruptedException ended) {
            // Closing both sides passes the end on.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        endConnections();
    }

    private void endConnections() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
