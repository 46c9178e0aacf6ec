package dev.sortie.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.robot.RobotSpec;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslProvider;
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

/** An HTTP server that says what a test tells it to, byte for byte. */
final class PlainRobot implements AutoCloseable {
    static final String STREAM = "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n";

    /** A request's line and headers, in lower case, and its body. */
    record Request(String head, String body) {}

    final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    volatile String events = STREAM + "data: {}\n\n";

    /** Empty to hang up, null to stay silent. */
    volatile String answer = "HTTP/1.0 202 Accepted\r\n\r\n";

    /** Whether a socket stays open for further commands after an answer. */
    volatile boolean keepsAlive;

    /** With TLS, the robot hangs up as some servers do: it says so, and leaves closing the socket to its peer. */
    volatile RobotSpec.Tls tls;

    private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    PlainRobot() throws IOException {

        threads.execute(this::accept);
    }

    String url() {
        return (tls == null ? "http" : "https") + "://127.0.0.1:" + server.getLocalPort();
    }

    int socketsAccepted() {
        return sockets.size();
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

    private void serve(Socket accepted) {
        try {
            Socket socket = tls == null ? accepted : secured(accepted);
            while (answerNext(socket)) {
                if (!keepsAlive) {
                    socket.shutdownOutput();
                    return;
                }
            }
        } catch (IOException e) {
            // Sortie has hung up, which the test sees on its side.
        }
    }

    private Socket secured(Socket socket) throws IOException {
        JdkSslContext context = (JdkSslContext)
                Certificates.server(tls).sslProvider(SslProvider.JDK).build();
        return context.context().getSocketFactory().createSocket(socket, null, false);
    }

    /** Returns whether a command came and was answered. */
    private boolean answerNext(Socket socket) throws IOException {
        InputStream in = socket.getInputStream();
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                return false;
            }
            head.append(Character.toLowerCase((char) next));
        }
        Matcher length = Pattern.compile("content-length: (\\d+)").matcher(head);
        byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
        boolean isStream = head.indexOf("get ") == 0;
        String reply = isStream ? events : answer;
        requests.add(new Request(head.toString(), new String(body, UTF_8)));
        if (reply != null) {
            socket.getOutputStream().write(reply.getBytes(UTF_8));
        }
        return reply != null && !isStream;
    }
}
