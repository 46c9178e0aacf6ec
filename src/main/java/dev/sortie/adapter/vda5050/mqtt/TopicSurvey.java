package dev.sortie.adapter.vda5050.mqtt;

import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslContext;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Learns from their retained connection messages which vehicles a broker has, to explain why one is silent. It uses a
 * brief connection of its own, as some brokers end one that subscribes to more than it may.
 */
final class TopicSurvey {
    private static final String FILTER = "+/+/+/+/connection";
    private static final long LISTEN_MILLIS = 1000;
    private static final long VALID_NANOS = TimeUnit.SECONDS.toNanos(20);
    private static final int MAX_VEHICLES = 10_000;
    private static final int MAX_TOPIC_LENGTH = 200;

    private final BrokerLogin login;
    private final EventLoop loop;
    private final @Nullable SslContext tls;
    private @Nullable CompletableFuture<List<String>> latest;
    private long takenAt;

    TopicSurvey(BrokerLogin login, EventLoop loop, @Nullable SslContext tls) {
        this.login = login;
        this.loop = loop;
        this.tls = tls;
    }

    /** Call it on the loop. */
    CompletableFuture<List<String>> result() {
        if (latest == null || System.nanoTime() - takenAt > VALID_NANOS) {
            takenAt = System.nanoTime();
            Round round = new Round();
            latest = round.result;
            round.channel.connect(loop, tls);
        }
        return latest;
    }

    private final class Round implements MqttChannel.Listener {
        final CompletableFuture<List<String>> result = new CompletableFuture<>();
        final MqttChannel channel = new MqttChannel(login, this);
        private final Set<String> roots = new TreeSet<>();

        @Override
        public void connected() {
            channel.subscribe(List.of(FILTER), granted -> {});
            var unused = loop.schedule(() -> closed(""), LISTEN_MILLIS, TimeUnit.MILLISECONDS);
        }

        @Override
        public void received(String topic, String payload, boolean retained) {
            if (roots.size() < MAX_VEHICLES && topic.length() <= MAX_TOPIC_LENGTH) {
                roots.add(StringUtils.substringBeforeLast(topic, "/"));
            }
        }

        @Override
        public void closed(String reason) {
            channel.close();
            result.complete(List.copyOf(roots));
        }
    }
}
