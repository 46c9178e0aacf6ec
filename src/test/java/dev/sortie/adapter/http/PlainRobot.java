package dev.sortie.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An HTTP/1.0 server that says what a test tells it to, byte for byte. */
final class PlainRobot implements AutoCloseable {
    static final String STREAM = "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n";

    /** A request's line and headers, in lower case, and its body. */
    record Request(String head, String body) {}

    final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    volatile String events = STREAM + "data: {}\n\n";

    /** Empty to hang up, null to stay silent. */
    volatile String answer = "HTTP/1.0 202 Accepted\r\n\r\n";

    private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    PlainRobot() throws IOException {
        threads.execute(this::accept);
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    void stopListening() throws IOException {
        server.close();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdown();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = server.accept();
                sockets.add(socket);
                threads.execute(() -> serve(socket));
            }
        } catch (IOException e) {
            // The test has closed the server.
        }
    }

    private void serve(Socket socket) {
        try {
            InputStream in = socket.getInputStream();
            StringBuilder head = new StringBuilder();
            for (int next; head.indexOf("\r\n\r\n") < 0 && (next = in.read()) >= 0; ) {
                head.append(Character.toLowerCase((char) next));
            }
            Matcher length = Pattern.compile("content-length: (\\d+)").matcher(head);
            byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
            boolean isStream = head.indexOf("get ") == 0;
            String reply = isStream ? events : answer;
            requests.add(new Request(head.toString(), new String(body, UTF_8)));
            if (reply != null) {
                socket.getOutputStream().write(reply.getBytes(UTF_8));
                if (!isStream) {
                    socket.close();
                }
            }
        } catch (IOException e) {
            // Sortie has hung up, which the test sees on its side.
        }
    }
}
