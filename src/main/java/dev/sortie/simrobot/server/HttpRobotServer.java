package dev.sortie.simrobot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.adapter.http.HttpAdapter;
import dev.sortie.adapter.http.HttpJson;
import dev.sortie.adapter.net.Certificates;
import dev.sortie.adapter.net.Network;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import dev.sortie.simrobot.LiveRobot;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.core.JacksonException;

/** Serves simulated robots over HTTP, each under {@code /<its id>}. The robot with the empty id is at the root. */
public final class HttpRobotServer implements AutoCloseable {
    private static final Pattern ROUTE = Pattern.compile("(?:/([^/]+))??/(events|heartbeat|actions)(?:/([^/]+))?");
    private static final int MAX_START_BYTES = 8 << 20;
    private static final int MAX_UNSENT_REPORTS = 10_000;

    private final Listening listening;
    private final Function<String, @Nullable LiveRobot> robots;
    private final DisposableServer server;

    public HttpRobotServer(Listening listening, Function<String, @Nullable LiveRobot> robots) {
        this.listening = listening;
        this.robots = robots;
        HttpServer http = HttpServer.create()
                .runOn(Network.LOOPS)
                .bindAddress(listening::address)
                .handle(this::serve);
        RobotSpec.Tls tls = listening.tls();
        if (tls != null) {
            http = http.secure(spec -> spec.sslContext(Certificates.build(Certificates.server(tls))));
        }
        server = http.bindNow();
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        server.disposeNow();
    }

    private Publisher<Void> serve(HttpServerRequest request, HttpServerResponse response) {
        if (!listening.admits(request.requestHeaders().get(HttpHeaderNames.AUTHORIZATION))) {
            return respond(response, 401, "the token is missing or wrong");
        }
        Matcher route = ROUTE.matcher(StringUtils.substringBefore(request.uri(), '?'));
        LiveRobot robot = route.matches() ? robots.apply(decode(route.group(1))) : null;
        if (robot == null) {
            return respond(response, 404, "there is no such robot");
        }
        long epoch = NumberUtils.toLong(request.requestHeaders().get(HttpAdapter.EPOCH_HEADER));
        String id = decode(route.group(3));
        return switch (request.method() + " " + route.group(2) + (id.isEmpty() ? "" : "/id")) {
            case "GET events" -> stream(robot, epoch, response);
            case "PUT actions/id" -> start(robot, id, request, response);
            case "DELETE actions/id" -> answer(robot.cancel(id, epoch), response);
            case "POST heartbeat" -> {
                robot.heartbeat(epoch);
                yield response.status(204).send();
            }
            default -> respond(response, 405, "the protocol has no such request");
        };
    }

    private static Mono<Void> start(
            LiveRobot robot, String id, HttpServerRequest request, HttpServerResponse response) {
        AtomicLong bytes = new AtomicLong();
        return ByteBufFlux.fromInbound(
                        request.receive().takeWhile(part -> bytes.addAndGet(part.readableBytes()) <= MAX_START_BYTES))
                .aggregate()
                .asString(UTF_8)
                .mapNotNull(json -> HttpJson.MAPPER.readValue(json, Start.class))
                .onErrorComplete(JacksonException.class)
                .filter(start -> start.type() != null)
                .map(start -> robot.start(new Start(
                        id,
                        start.type(),
                        requireNonNullElse(start.inputs(), Map.of()),
                        requireNonNullElse(start.missionId(), ""),
                        start.epoch(),
                        start.bootId())))
                .defaultIfEmpty(CompletableFuture.completedFuture(Answer.refused("the body is not a start")))
                .flatMap(answer -> answer(answer, response));
    }

    private static Mono<Void> answer(CompletionStage<Answer> answer, HttpServerResponse response) {
        return Mono.fromCompletionStage(answer)
                .flatMap(given -> respond(
                        response,
                        switch (given.kind()) {
                            case ACCEPTED -> 202;
                            case REFUSED -> 409;
                            case UNKNOWN -> 404;
                            case RETRY, IN_DOUBT -> 503;
                        },
                        given.message()));
    }

    private static Flux<Void> stream(LiveRobot robot, long epoch, HttpServerResponse response) {
        return reports(robot, epoch)
                .onBackpressureBuffer(MAX_UNSENT_REPORTS)
                .switchOnFirst((first, all) -> first.getThrowable() != null
                        ? respond(
                                response,
                                409,
                                String.valueOf(first.getThrowable().getMessage()))
                        : response.sse().sendString(all.onErrorComplete(), UTF_8));
    }

    private static Flux<String> reports(LiveRobot robot, long epoch) {
        return Flux.create(sink -> sink.onDispose(robot.connect(epoch, new Connection.Listener() {
            @Override
            public void report(Report report, int bytes) {
                sink.next("data: " + HttpJson.MAPPER.writeValueAsString(report) + "\n\n");
            }

            @Override
            public void closed(String reason) {
                sink.error(new IOException(reason));
            }
        })::close));
    }

    private static Mono<Void> respond(HttpServerResponse response, int status, String text) {
        return response.status(status)
                .header(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
                .sendString(Mono.just(text), UTF_8)
                .then();
    }

    private static String decode(@Nullable String segment) {
        return segment == null ? "" : UriUtils.decode(segment, UTF_8);
    }
}
