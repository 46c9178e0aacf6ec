package dev.sortie.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Endpoint;
import dev.sortie.adapter.net.Failures;
import dev.sortie.adapter.net.Network;
import dev.sortie.common.Json;
import dev.sortie.engine.nodes.http.RequestParts;
import dev.sortie.engine.nodes.http.RequestTarget;
import dev.sortie.gateway.CallResult;
import dev.sortie.gateway.ServiceClient;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.ssl.SslContext;
import io.netty.resolver.NoopAddressResolverGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.channel.AbortedException;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.PrematureCloseException;

/**
 * Calls one service. It follows no redirect and repeats nothing. Each call has a connection of its own: a server may close
 * an idle one at any moment, and a call that met that would be left in doubt.
 */
final class HttpServiceClient implements ServiceClient {
    private static final int MAX_HEADER_BYTES = 32 << 10;
    private static final String FORM = "application/x-www-form-urlencoded";

    private final String name;
    private final Endpoint endpoint;
    private final ServiceHeaders headers;
    private final int maxReplyBytes;
    private final MemoryBudget budget;
    private final Scheduler workers;
    private final Dialer dialer = new Dialer(UnaryOperator.identity());
    private final HttpClient client;

    /** Throws IllegalArgumentException or {@link ScriptException} for a bad setting, without quoting it. */
    HttpServiceClient(String name, GatewaySettings.Service settings, MemoryBudget budget, Executor workers) {
        this.name = name;
        this.budget = budget;
        this.workers = Schedulers.fromExecutor(workers);
        String token = StringUtils.trimToNull(settings.token());
        endpoint = Endpoint.parse(settings.url(), "http");
        endpoint.check(token, settings.tls(), "service");
        headers = new ServiceHeaders(token, settings.headers());
        if (settings.maxReply().toBytes() < 1 || settings.maxReply().toBytes() > Values.MAX_WEIGHT) {
            throw new IllegalArgumentException("The setting max-reply must be from 1B to 4MB.");
        }
        maxReplyBytes = (int) settings.maxReply().toBytes();
        HttpClient plain = HttpClient.newConnection()
                .keepAlive(false)
                .runOn(Network.LOOPS)
                .resolver(NoopAddressResolverGroup.INSTANCE)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Dialer.CONNECT_MILLIS)
                .httpResponseDecoder(decoder -> decoder.maxHeaderSize(MAX_HEADER_BYTES))
                .doOnConnected(connection -> connection.addHandlerLast(new InterimReplies()))
                .disableRetry(true)
                .followRedirect(false);
        SslContext tls = endpoint.secure() ? Certificates.build(Certificates.client(settings.tls())) : null;
        client = tls == null ? plain : plain.secure(spec -> spec.sslContext(tls));
    }

    @Override
    public Exchange send(ServiceCall call, Consumer<CallResult> whenDone) {
        Transfer transfer = new Transfer(call);
        Disposable running = Mono.fromCallable(transfer::prepare)
                .subscribeOn(workers)
                .flatMap(request -> Mono.fromFuture(dialer.lookUp(endpoint))
                        .flatMap(addresses -> transfer.send(request, addresses.iterator()))
                        .timeout(Duration.ofMillis(call.timeoutMs())))
                .then(Mono.just(Optional.<Throwable>empty()))
                .onErrorResume(failure -> Mono.just(Optional.of(failure)))
                .publishOn(workers)
                .map(failure -> transfer.result(failure.orElse(null)))
                .onErrorResume(failure -> Mono.just(CallResult.unknown(
                        "Sortie failed with " + failure.getClass().getSimpleName() + " while reading the reply")))
                .subscribe(whenDone);
        return () -> {
            transfer.sentOrGivenUp.set(true);
            running.dispose();
            transfer.memory.close();
        };
    }

    private record Prepared(HttpHeaders headers, ByteBuf body) {}

    /** One call on its way. */
    private final class Transfer {
        private final ServiceCall call;
        private final Reservation memory = budget.reserve(MemoryBudget.Use.REQUESTS);

        /** Set by whichever comes first: the request leaving, or the call being given up. So "not sent" is certain. */
        private final AtomicBoolean sentOrGivenUp = new AtomicBoolean();

        private volatile @Nullable ReplyBuffer reply;

        Transfer(ServiceCall call) {
            this.call = call;
        }

        Prepared prepare() {
            RequestParts request = call.request();
            HttpHeaders all = headers.with(request.headers()).set("Idempotency-Key", call.id());
            setIfAbsent(all, HttpHeaderNames.USER_AGENT, "Sortie");
            setIfAbsent(all, HttpHeaderNames.ACCEPT, "application/json, */*;q=0.8");
            byte[] body = body(request.body(), all).getBytes(UTF_8);
            memory.add(body.length);
            if (!request.isSafe()) {
                all.setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
            }
            return new Prepared(all, Unpooled.wrappedBuffer(body));
        }

        /** Tries the next address only while nothing has been sent. */
        Mono<Void> send(Prepared request, Iterator<InetSocketAddress> addresses) {
            InetSocketAddress address = addresses.next();
            String target = endpoint.path() + call.request().target();
            return client.remoteAddress(() -> address)
                    .headers(all -> all.set(request.headers()))
                    .request(HttpMethod.valueOf(call.request().method()))
                    .uri(target.startsWith("/") ? target : "/" + target)
                    .send((unused, out) -> sentOrGivenUp.compareAndSet(false, true)
                            ? out.send(Mono.just(request.body()))
                            : Mono.error(new IOException("the call was given up")))
                    .response((response, content) -> {
                        ReplyBuffer buffer =
                                new ReplyBuffer(name, response, call.keepsResponse(), maxReplyBytes, memory);
                        reply = buffer;
                        return content.takeWhile(buffer::add).then();
                    })
                    .then()
                    .onErrorResume(
                            failure -> !sentOrGivenUp.get() && addresses.hasNext(),
                            failure -> send(request, addresses));
        }

        CallResult result(@Nullable Throwable failure) {
            boolean sent = sentOrGivenUp.getAndSet(true);
            ReplyBuffer answer = reply;
            if (answer != null) {
                if (failure != null) {
                    answer.brokeOff(describe(failure, sent));
                }
                return answer.result(headers);
            }
            if (failure instanceof ScriptException) {
                return CallResult.refused(String.valueOf(failure.getMessage()));
            }
            if (failure instanceof NoRoom) {
                return CallResult.refused("Sortie has no memory for the body");
            }
            return sent
                    ? CallResult.unknown(name + " did not answer: " + describe(failure, sent))
                    : CallResult.unreachable(name + " cannot be reached: " + describe(failure, sent));
        }

        /** Other exceptions' messages may quote the URL, or what the service sent in any form. */
        private String describe(@Nullable Throwable failure, boolean sent) {
            if (failure instanceof TimeoutException) {
                return "the timeout of " + call.timeoutMs() + " ms ran out";
            }
            if (failure == null || failure instanceof PrematureCloseException || failure instanceof AbortedException) {
                return "the connection was closed";
            }
            return !sent || ExceptionUtils.indexOfType(failure, IOException.class) >= 0
                    ? headers.mask(Failures.describe(failure))
                            .replaceFirst("matching .* found", "matching its URL found")
                    : "what it sent is not valid HTTP";
        }
    }

    private static String body(@Nullable Object value, HttpHeaders all) {
        if (value == null) {
            return "";
        }
        if (value instanceof String text) {
            setIfAbsent(all, HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8");
            return text;
        }
        setIfAbsent(all, HttpHeaderNames.CONTENT_TYPE, "application/json");
        return value instanceof Map<?, ?> fields && Strings.CI.startsWith(all.get(HttpHeaderNames.CONTENT_TYPE), FORM)
                ? RequestTarget.form(fields, Values.MAX_WEIGHT)
                : Json.write(value);
    }

    private static void setIfAbsent(HttpHeaders all, CharSequence name, String value) {
        if (!all.contains(name)) {
            all.set(name, value);
        }
    }
}
