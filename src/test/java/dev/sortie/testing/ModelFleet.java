package dev.sortie.testing;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.adapter.net.Network;
import dev.sortie.adapter.vda5050.mqtt.BrokerLogin;
import dev.sortie.adapter.vda5050.mqtt.MqttChannel;
import dev.sortie.robot.RobotSpec;
import io.netty.channel.EventLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/** {@link ModelVehicle}s on a broker, over one connection. Each takes a step and publishes its state once a period. */
public final class ModelFleet implements MqttChannel.Listener, AutoCloseable {
    private final EventLoop loop = Network.LOOPS.next();
    private final MqttChannel channel;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final Map<String, ModelVehicle> vehicles = new HashMap<>();
    private final List<ScheduledFuture<?>> timers = new ArrayList<>();

    public ModelFleet(int port) {
        this(port, null, null, null);
    }

    public ModelFleet(int port, RobotSpec.Tls tls, String username, String password) {
        channel = new MqttChannel(
                new BrokerLogin(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                        "127.0.0.1",
                        tls != null,
                        tls,
                        username,
                        password),
                this);
        loop.execute(() -> channel.connect(loop, tls == null ? null : Certificates.build(Certificates.client(tls))));
        Heard.outcome(ready);
    }

    /** The settings of a robot for one of the vehicles. {@code more} are further options and their values in turn. */
    public static Map<String, Object> robot(String url, String serial, String version, String... more) {
        Map<String, String> options =
                new HashMap<>(Map.of("manufacturer", "acme", "serialNumber", serial, "version", version));
        for (int i = 0; i < more.length; i += 2) {
            options.put(more[i], more[i + 1]);
        }
        return new HashMap<>(Map.of("adapter", "vda5050", "url", url, "options", options));
    }

    public void add(String serial, String version, long periodMillis) {
        String root = (version.startsWith("3") ? "vda5050/v3" : "uagv/v2") + "/acme/" + serial;
        ModelVehicle vehicle = new ModelVehicle(version);
        loop.submit(() -> {
                    vehicles.put(root, vehicle);
                    Runnable step = () -> {
                        vehicle.step();
                        channel.publish(root + "/state", vehicle.nextState());
                    };
                    long offset = Math.floorMod(vehicles.size() * 617L, periodMillis);
                    timers.add(loop.scheduleAtFixedRate(step, offset, periodMillis, TimeUnit.MILLISECONDS));
                })
                .syncUninterruptibly();
    }

    public void publish(String topic, String payload) {
        loop.execute(() -> channel.publish(topic, payload));
    }

    @Override
    public void connected() {
        channel.subscribe(List.of("+/+/+/+/order", "+/+/+/+/instantActions"), granted -> ready.complete(null));
    }

    @Override
    public void received(String topic, String payload, boolean retained) {
        String root = StringUtils.substringBeforeLast(topic, "/");
        ModelVehicle vehicle = vehicles.get(root);
        if (vehicle == null) {
            return;
        }
        JsonNode message = ModelVehicle.JSON.readTree(payload);
        if (topic.endsWith("/order")) {
            vehicle.accept(message);
        }
        for (JsonNode action : message.path("actions")) {
            switch (action.get("actionType").asString()) {
                case "stateRequest" -> {}
                case "factsheetRequest" -> channel.publish(root + "/factsheet", vehicle.factsheet());
                case "cancelOrder" -> {
                    vehicle.clearOrder();
                    vehicle.setInstantAction(action, "FINISHED");
                }
                default -> vehicle.setInstantAction(action, "FINISHED");
            }
        }
        channel.publish(root + "/state", vehicle.nextState());
    }

    @Override
    public void closed(String reason) {
        ready.completeExceptionally(new IllegalStateException(reason));
    }

    @Override
    public void close() {
        loop.submit(() -> {
                    timers.forEach(timer -> timer.cancel(false));
                    channel.close();
                })
                .syncUninterruptibly();
    }
}
