package dev.sortie.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Failures;
import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Start;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.util.concurrent.CompletionStage;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** One stream of reports from a robot, and the requests that go with it. Used only on its route's event loop. */
final class HttpConnection implements Connection {
    private final String path;
    private final String host;
    private final @Nullable String token;
    private final long epoch;
    private final HttpCommands commands;
    private final HttpSocket reports;
    private boolean heartbeatInFlight;

    HttpConnection(Dialer.Route route, @Nullable String token, long epoch, Listener listener) {
        this.token = token;
        this.epoch = epoch;
        path = route.endpoint().path();
        host = Strings.CS.removeEnd(
                route.endpoint().authority(), route.endpoint().secure() ? ":443" : ":80");
        commands = new HttpCommands(route, token);
        reports = new HttpSocket(route, new ReportStream(listener));
    }

    @Override
    public CompletionStage<Answer> start(Start start) {
        HttpRequest request =
                request(HttpMethod.PUT, actionPath(start.id()), Unpooled.wrappedBuffer(HttpJson.write(start)));
        request.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                .set(HttpAdapter.EPOCH_HEADER, start.epoch());
        return commands.send(request);
    }

    @Override
    public CompletionStage<Answer> cancel(String actionId) {
        return commands.send(request(HttpMethod.DELETE, actionPath(actionId), Unpooled.EMPTY_BUFFER));
    }

    @Override
    public void heartbeat() {
        if (!heartbeatInFlight) {
            heartbeatInFlight = true;
            var unused = commands.send(request(HttpMethod.POST, "/heartbeat", Unpooled.EMPTY_BUFFER))
                    .whenComplete((answer, failure) -> heartbeatInFlight = false);
        }
    }

    @Override
    public void close() {
        reports.close();
        commands.close();
    }

    private HttpRequest request(HttpMethod method, String route, ByteBuf body) {
        HttpRequest request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, method, path + route, body);
        request.headers()
                .add(HttpHeaderNames.HOST, host)
                .add(HttpHeaderNames.USER_AGENT, "Sortie")
                .add(HttpHeaderNames.ACCEPT, "*/*")
                .add(HttpAdapter.EPOCH_HEADER, epoch);
        if (!method.equals(HttpMethod.GET)) {
            request.headers().addInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
        }
        if (token != null) {
            request.headers().add(HttpHeaderNames.AUTHORIZATION, RobotTokens.header(token));
        }
        return request;
    }

    private static String actionPath(String id) {
        return "/actions/" + UriUtils.encode(id, UTF_8);
    }

    private final class ReportStream implements HttpSocket.Exchange {
        private final Listener listener;
        private final EventReader reader;

        ReportStream(Listener listener) {
            this.listener = listener;
            reader = new EventReader(listener);
        }

        @Override
        public HttpRequest request() {
            HttpRequest request = HttpConnection.this.request(HttpMethod.GET, "/events", Unpooled.EMPTY_BUFFER);
            request.headers().set(HttpHeaderNames.ACCEPT, HttpHeaderValues.TEXT_EVENT_STREAM);
            return request;
        }

        @Override
        public void status(HttpResponseStatus status) throws IOException {
            if (status.code() != HttpResponseStatus.OK.code()) {
                throw new IOException("the robot answered GET /events with " + status);
            }
        }

        @Override
        public void content(ByteBuf part) {
            reader.read(part);
        }

        @Override
        public void ended(@Nullable Throwable failure) {
            listener.closed(failure == null ? "the robot ended its stream of reports" : Failures.describe(failure));
        }
    }
}
