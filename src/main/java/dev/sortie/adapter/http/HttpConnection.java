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
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.PrematureCloseException;
import reactor.netty.resources.ConnectionProvider;

/** One stream of reports from a robot, and the requests that go with it. Used only on its route's event loop. */
final class HttpConnection implements Connection {
    private static final int SOCKETS_PER_POOL = 16;
    private static final int MAX_WAITING_REQUESTS = 1024;
    private static final int MAX_ANSWER_BYTES = 4096;
    private static final Duration BODY_WAIT = Duration.ofSeconds(1);

    /** Shorter than servers' idle timeouts, so that no command is sent on a socket that the server is closing. */
    private static final Duration IDLE = Duration.ofMillis(1500);

    private final Dialer.Route route;
    private final @Nullable String token;
    private final long epoch;
    private final Listener listener;
    private final Scheduler timers;
    private final Sinks.One<Boolean> closing = Sinks.one();
    private final ConnectionProvider startPool = pool();

    /** A separate pool, so that no cancel waits behind starts. Heartbeats keep one of its sockets open. */
    private final ConnectionProvider cancelPool = pool();

    private final HttpClient starts;
    private final HttpClient cancels;
    private boolean heartbeatInFlight;

    HttpConnection(Dialer.Route route, @Nullable String token, long epoch, Listener listener) {
        this.route = route;
        this.token = token;
        this.epoch = epoch;
        this.listener = listener;
        timers = Schedulers.fromExecutorService(route.loop());
        starts = client(startPool).headers(headers -> headers.set(HttpHeaderNames.CONTENT_TYPE, "application/json"));
        cancels = client(cancelPool);
        listen();
    }

    @Override
    public CompletionStage<Answer> start(Start start) {
        HttpClient client = starts.headers(headers -> headers.set(HttpAdapter.EPOCH_HEADER, start.epoch()));
        return request(client, HttpMethod.PUT, actionPath(start.id()), HttpJson.write(start));
    }

    @Override
    public CompletionStage<Answer> cancel(String actionId) {
        return request(cancels, HttpMethod.DELETE, actionPath(actionId), new byte[0]);
    }

    @Override
    public void heartbeat() {
        if (!heartbeatInFlight) {
            heartbeatInFlight = true;
            request(cancels, HttpMethod.POST, "/heartbeat", new byte[0])
                    .whenComplete((answer, failure) -> heartbeatInFlight = false);
        }
    }

    @Override
    public void close() {
        closing.tryEmitValue(true);
        startPool
                .disposeLater()
                .and(cancelPool.disposeLater())
                .onErrorComplete()
                .subscribe();
    }

    private void listen() {
        EventReader reader = new EventReader(listener);
        client(ConnectionProvider.newConnection())
                .headers(headers -> headers.set(HttpHeaderNames.ACCEPT, HttpHeaderValues.TEXT_EVENT_STREAM))
                .get()
                .uri(route.endpoint().path() + "/events")
                .response((response, body) -> response.status().code() == HttpResponseStatus.OK.code()
                        ? body.doOnNext(reader::read).then()
                        : Mono.<Void>error(new IOException("the robot answered GET /events with " + response.status())))
                .then(Mono.just("the robot ended its stream of reports"))
                .onErrorResume(failure -> Mono.just(
                        failure instanceof PrematureCloseException
                                ? "the robot closed the connection"
                                : Failures.describe(failure)))
                .takeUntilOther(closing.asMono())
                .subscribe(listener::closed);
    }

    private CompletionStage<Answer> request(HttpClient client, HttpMethod method, String path, byte[] body) {
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        AtomicBoolean sent = new AtomicBoolean();
        client.request(method)
                .uri(route.endpoint().path() + path)
                .send((request, out) -> {
                    sent.set(true);
                    request.header(HttpHeaderNames.CONTENT_LENGTH, Integer.toString(body.length));
                    return out.send(Mono.just(Unpooled.wrappedBuffer(body)));
                })
                .response((response, content) -> answer(method, response.status(), content, answer))
                .then()
                .timeout(DEADLINE, timers)
                .takeUntilOther(closing.asMono())
                .subscribe(null, failure -> {
                    if (sent.get() || failure instanceof TimeoutException) {
                        answer.completeExceptionally(failure);
                    } else {
                        answer.complete(Answer.retry(Failures.describe(failure)));
                    }
                });
        return answer;
    }

    private Mono<String> answer(
            HttpMethod method, HttpResponseStatus status, Flux<ByteBuf> content, CompletableFuture<Answer> answer) {
        int code = status.code();
        if (code / 100 == 2) {
            answer.complete(Answer.ACCEPTED);
        } else if (code == 404 && method.equals(HttpMethod.DELETE)) {
            answer.complete(Answer.UNKNOWN);
        } else if (code / 100 == 5) {
            // A gateway may have given up, and the robot behind it may yet act.
            answer.complete(Answer.inDoubt(RobotTokens.hide(token, "it answered " + status)));
        } else if (code / 100 != 4) {
            answer.complete(Answer.retry(RobotTokens.hide(token, "it answered " + status)));
        }
        return bodyPrefix(content).doOnNext(text -> {
            if (!answer.isDone()) {
                answer.complete(Answer.refused(
                        HttpJson.refusal(RobotTokens.hide(token, text), RobotTokens.hide(token, status.toString()))));
            }
        });
    }

    /** As much of a body as comes in time and within bounds. Reading all of it lets the socket be used again. */
    private Mono<String> bodyPrefix(Flux<ByteBuf> content) {
        ByteBuf kept = Unpooled.buffer(0, MAX_ANSWER_BYTES);
        return content.doOnNext(part -> kept.writeBytes(part, Math.min(part.readableBytes(), kept.maxWritableBytes())))
                .takeUntil(part -> kept.maxWritableBytes() == 0)
                .then()
                .timeout(BODY_WAIT, timers)
                .onErrorComplete()
                .then(Mono.fromSupplier(() -> kept.toString(UTF_8)));
    }

    private HttpClient client(ConnectionProvider sockets) {
        HttpClient client = HttpClient.create(sockets)
                .runOn(route.loop())
                .remoteAddress(route::address)
                .resolver(io.netty.resolver.NoopAddressResolverGroup.INSTANCE)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Dialer.CONNECT_MILLIS)
                .disableRetry(true)
                .followRedirect(false)
                .headers(headers -> {
                    headers.set(HttpAdapter.EPOCH_HEADER, epoch).set(HttpHeaderNames.USER_AGENT, "Sortie");
                    if (token != null) {
                        headers.set(HttpHeaderNames.AUTHORIZATION, RobotTokens.header(token));
                    }
                });
        SslContext tls = route.tls();
        return tls == null ? client : client.secure(spec -> spec.sslContext(tls));
    }

    private static ConnectionProvider pool() {
        return ConnectionProvider.builder("robot")
                .maxConnections(SOCKETS_PER_POOL)
                .pendingAcquireMaxCount(MAX_WAITING_REQUESTS)
                .maxIdleTime(IDLE)
                .lifo()
                .build();
    }

    private static String actionPath(String id) {
        return "/actions/" + UriUtils.encode(id, UTF_8);
    }
}
