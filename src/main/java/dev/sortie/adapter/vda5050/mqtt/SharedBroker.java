package dev.sortie.adapter.vda5050.mqtt;

import dev.sortie.robot.Connection;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The connection that the vehicles with one {@link BrokerLogin} share. Any thread may call it; it works on its loop. */
public final class SharedBroker implements MqttChannel.Listener {
    /** For this long a failure is also the answer to those who come later, so that a fleet does not flood its broker. */
    private static final long FAILURE_MILLIS = 500;

    /** How long an unused connection is kept, since a vehicle that lost its link comes back within seconds. */
    private static final long LINGER_MILLIS = 5000;

    /** Whoever listens to one vehicle. Called on the broker's loop. */
    public interface Subscriber {
        /** The levels that all its topics begin with. */
        String topicRoot();

        void subscribed();

        /** {@code topic} is the last level. */
        void received(String topic, String payload, boolean retained);

        void lost(String reason);
    }

    private final EventLoop loop;
    private final List<String> topics;
    private final Runnable forget;
    private final MqttChannel channel;
    private final TopicSurvey survey;
    private final Map<String, List<Subscriber>> subscribers = new HashMap<>();
    private boolean connected;
    private @Nullable String failure;
    private long departures;

    /**
     * @param topics the last levels of the topics that each subscriber gets
     * @param forget is run when this is of no more use
     */
    public SharedBroker(
            BrokerLogin login, EventLoop loop, @Nullable SslContext tls, List<String> topics, Runnable forget) {
        this.loop = loop;
        this.topics = topics;
        this.forget = forget;
        channel = new MqttChannel(login, this);
        survey = new TopicSurvey(login, loop, tls);
        loop.execute(() -> channel.connect(loop, tls));
    }

    public void join(Subscriber subscriber) {
        loop.execute(() -> {
            if (failure != null) {
                subscriber.lost(failure);
                return;
            }
            subscribers
                    .computeIfAbsent(subscriber.topicRoot(), unused -> new ArrayList<>(1))
                    .add(subscriber);
            if (connected) {
                subscribe(subscriber);
            }
        });
    }

    public void leave(Subscriber subscriber) {
        loop.execute(() -> {
            List<Subscriber> same = subscribers.get(subscriber.topicRoot());
            if (same == null || !same.remove(subscriber) || !same.isEmpty()) {
                return;
            }
            subscribers.remove(subscriber.topicRoot());
            if (connected) {
                channel.unsubscribe(filters(subscriber));
            }
            if (subscribers.isEmpty()) {
                long departure = ++departures;
                var unused = loop.schedule(() -> closeIfUnusedSince(departure), LINGER_MILLIS, TimeUnit.MILLISECONDS);
            }
        });
    }

    public void publish(String topic, String payload) {
        loop.execute(() -> {
            if (connected) {
                channel.publish(topic, payload);
            }
        });
    }

    /** The topic roots of the vehicles that have announced themselves on this broker. */
    public CompletableFuture<List<String>> knownVehicles() {
        return CompletableFuture.completedFuture(survey).thenComposeAsync(TopicSurvey::result, loop);
    }

    @Override
    public void connected() {
        connected = true;
        all().forEach(this::subscribe);
    }

    @Override
    public void received(String topic, String payload, boolean retained) {
        String last = StringUtils.substringAfterLast(topic, '/');
        of(topic).forEach(subscriber -> subscriber.received(last, payload, retained));
    }

    @Override
    public void skipped(String topic) {
        of(topic)
                .forEach(
                        subscriber -> subscriber.lost("the vehicle sent a " + StringUtils.substringAfterLast(topic, '/')
                                + " larger than the limit of " + (Connection.MAX_REPORT_BYTES >> 20) + " MiB"));
    }

    @Override
    public void closed(String reason) {
        connected = false;
        failure = reason;
        all().forEach(subscriber -> subscriber.lost(reason));
        subscribers.clear();
        var unused = loop.schedule(forget, FAILURE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void closeIfUnusedSince(long departure) {
        if (subscribers.isEmpty() && departures == departure && failure == null) {
            channel.close();
            closed("the connection to the broker is being renewed");
        }
    }

    /** Also when another has the same topics, since only that makes the broker send the retained messages again. */
    private void subscribe(Subscriber subscriber) {
        channel.subscribe(filters(subscriber), granted -> {
            if (granted) {
                subscriber.subscribed();
            } else {
                subscriber.lost("the broker does not let this user read the topics under " + subscriber.topicRoot());
            }
        });
    }

    private List<String> filters(Subscriber subscriber) {
        return topics.stream()
                .map(topic -> subscriber.topicRoot() + "/" + topic)
                .toList();
    }

    private List<Subscriber> of(String topic) {
        return subscribers.getOrDefault(StringUtils.substringBeforeLast(topic, "/"), List.of());
    }

    private List<Subscriber> all() {
        return subscribers.values().stream().flatMap(List::stream).toList();
    }
}
