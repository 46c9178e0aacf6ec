package dev.sortie.monitor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** The sockets that Groot2 connects to. They are on loopback alone, because the protocol has no access control. */
public final class Groot2Server implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final int MAX_FRAME_BYTES = 1 << 20;

    /** A request has two frames at most, so a third is enough to refuse it. */
    private static final int MAX_FRAMES = 3;

    private final ZMQ.Context context = ZMQ.context(1);
    private final ZMQ.Socket requests = context.socket(SocketType.REP);

    /** Groot2 listens here for breakpoints, of which there are none. */
    private final ZMQ.Socket breakpoints = context.socket(SocketType.PUB);

    /** Serves on {@code port} and the one after it, until it is closed. */
    public Groot2Server(MissionFollower mission, int port, Consumer<String> notes) throws IOException {
        try {
            bind(requests, port);
            bind(breakpoints, port + 1);
        } catch (IOException e) {
            closeSockets();
            context.close();
            throw e;
        }
        Groot2Protocol protocol = new Groot2Protocol(mission, notes);
        new Thread(() -> serve(protocol), "groot2").start();
    }

    private static void bind(ZMQ.Socket socket, int port) throws IOException {
        socket.setLinger(0);
        socket.setMaxMsgSize(MAX_FRAME_BYTES);
        try {
            socket.bind("tcp://" + HOST + ":" + port);
        } catch (ZMQException e) {
            throw new IOException(
                    "The port " + port
                            + " is in use or not allowed. Choose another with --port; the next one is taken too.",
                    e);
        }
    }

    private void serve(Groot2Protocol protocol) {
        try {
            while (true) {
                List<byte[]> request = receive();
                if (request.isEmpty()) {
                    continue;
                }
                List<byte[]> reply = protocol.answer(request);
                for (int i = 0; i < reply.size(); i++) {
                    requests.send(reply.get(i), i + 1 < reply.size() ? ZMQ.SNDMORE : 0);
                }
            }
        } catch (ZMQException e) {
            if (e.getErrorCode() != ZMQ.Error.ETERM.getCode()) {
                throw e;
            }
        } finally {
            closeSockets();
        }
    }

    private List<byte[]> receive() {
        List<byte[]> frames = new ArrayList<>();
        do {
            byte[] frame = requests.recv();
            if (frame != null && frames.size() < MAX_FRAMES) {
                frames.add(frame);
            }
        } while (requests.hasReceiveMore());
        return frames;
    }

    private void closeSockets() {
        requests.close();
        breakpoints.close();
    }

    /** Wakes the serving thread, and waits until that has closed the sockets. */
    @Override
    public void close() {
        context.close();
    }
}
