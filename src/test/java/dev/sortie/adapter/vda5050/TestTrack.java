package dev.sortie.adapter.vda5050;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.layout.LifReader;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import dev.sortie.testing.ModelVehicle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** A {@link Vehicle} on a clock that the test advances, facing a model whose every step the test makes by hand. */
final class TestTrack implements Connection.Listener {
    final ModelVehicle model;
    final List<JsonNode> orders = new ArrayList<>();
    final List<JsonNode> instantMessages = new ArrayList<>();
    final Map<String, Object> telemetry = new HashMap<>();
    final Map<String, ActionStatus> statuses = new HashMap<>();
    String layout = hall();
    boolean answersRequests = true;
    boolean heartbeats = true;
    boolean storeHangs;
    boolean listsRequests;
    List<Report.Leaf> leaves;
    String problem;
    String closed;
    Vehicle vehicle;

    private final VehicleSettings settings;
    private final Queue<Runnable> loop = new ArrayDeque<>();
    private final Queue<Runnable> hanging = new ArrayDeque<>();
    private long now = -5000;

    /** {@code options} are names and values in turn. */
    TestTrack(String version, String... options) {
        model = new ModelVehicle(version);
        Map<String, String> all = new HashMap<>(
                Map.of("manufacturer", "acme", "serialNumber", "v1", "version", version, "layout", "hall"));
        for (int i = 0; i < options.length; i += 2) {
            all.put(options[i], options[i + 1]);
        }
        settings = VehicleSettings.of(new RobotSpec("r", "vda5050", "mqtt://broker", null, null, all));
        connect();
    }

    /** Connects as a restarted Sortie would, knowing nothing. */
    void connect() {
        statuses.clear();
        telemetry.clear();
        closed = null;
        leaves = null;
        vehicle = new Vehicle(
                new VehicleProfile(settings),
                new Planner(settings, name -> LifReader.read(layout), this::plan),
                new Vehicle.Surroundings(
                        loop::add, () -> now, this::published, () -> CompletableFuture.completedFuture(List.of())),
                this);
        drain();
    }

    /** Starts an action, after a fresh state. */
    @CanIgnoreReturnValue
    CompletableFuture<Answer> start(String id, String type, Map<String, Object> inputs) {
        publishState();
        CompletableFuture<Answer> answer =
                vehicle.start(new Start(id, type, inputs, "m", 1, null)).toCompletableFuture();
        drain();
        return answer;
    }

    @CanIgnoreReturnValue
    CompletableFuture<Answer> offerDrive(String id, String station) {
        return start(id, "DriveToStation", Map.of("station", station));
    }

    /** Starts a drive, which the vehicle accepts and begins. */
    void drive(String id, String station) {
        accept(offerDrive(id, station));
        step();
    }

    void pick(String id) {
        accept(start(id, "pick", Map.of("loadType", "EPAL")));
    }

    void accept(CompletableFuture<Answer> answer) {
        assertThat(answer).isNotDone();
        model.accept(lastOrder());
        publishState();
        assertThat(answer).isCompletedWithValue(Answer.ACCEPTED);
    }

    Answer cancel(String id) {
        return vehicle.cancel(id).toCompletableFuture().join();
    }

    /** Has the vehicle drop its order and report the first cancel as finished, from its next state on. */
    void carryOutCancel() {
        model.clearOrder();
        model.setInstantAction(instant("cancelOrder").get(0), "FINISHED");
    }

    /** Passes a node, and takes the update that this brings about. */
    boolean step() {
        boolean moved = model.step();
        publishState();
        while (lastOrder().get("orderUpdateId").asInt()
                > model.state.get("orderUpdateId").asInt()) {
            model.accept(lastOrder());
            publishState();
        }
        return moved;
    }

    /** Drives as far as is released. */
    void finish() {
        for (boolean moved = true; moved; ) {
            moved = step();
        }
    }

    void publishState() {
        send("state", model.nextState(), false);
    }

    void send(String topic, String payload, boolean retained) {
        vehicle.received(topic, payload, retained);
        drain();
    }

    void run(long millis) {
        for (long end = now + millis; now < end && closed == null; drain()) {
            now += Vehicle.TICK_MILLIS;
            if (heartbeats) {
                vehicle.heartbeat();
            }
            vehicle.tick();
        }
    }

    /** Time passes for a process that does not run. */
    void freeze(long millis) {
        now += millis;
    }

    /** Lets the oldest plan go on that waits for the store. */
    void answerFromStore() {
        hanging.remove().run();
        drain();
    }

    JsonNode lastOrder() {
        return orders.get(orders.size() - 1);
    }

    List<JsonNode> instant(String type) {
        return instantMessages.stream()
                .map(message -> message.at("/actions/0"))
                .filter(action -> action.get("actionType").asString().equals(type))
                .toList();
    }

    /** The last reported state of an action, and its message. */
    String status(String id) {
        ActionStatus status = statuses.get(id);
        return status == null ? "unreported" : (status.state() + " " + status.message()).strip();
    }

    @Override
    public void report(Report report, int bytes) {
        leaves = report.nodes() == null ? leaves : report.nodes();
        telemetry.putAll(report.telemetry());
        report.actions().forEach(status -> statuses.put(status.id(), status));
    }

    @Override
    public void derived(Map<String, Object> values) {
        telemetry.putAll(values);
    }

    @Override
    public void delayed(String reason) {
        problem = reason;
    }

    @Override
    public void closed(String reason) {
        closed = reason;
    }

    private void plan(Runnable task) {
        (storeHangs ? hanging : loop).add(task);
    }

    private void published(String topic, String payload) {
        JsonNode message = ModelVehicle.JSON.readTree(payload);
        (topic.endsWith("/order") ? orders : instantMessages).add(message);
        String type = message.at("/actions/0/actionType").asString("");
        if (listsRequests && type.equals("stateRequest")) {
            model.setInstantAction(message.at("/actions/0"), "FINISHED");
        }
        if (answersRequests && type.equals("stateRequest")) {
            loop.add(this::publishState);
        } else if (answersRequests && type.equals("factsheetRequest")) {
            loop.add(() -> send("factsheet", model.factsheet(), false));
        }
    }

    private void drain() {
        for (Runnable task = loop.poll(); task != null; task = loop.poll()) {
            task.run();
        }
    }

    private static String hall() {
        try {
            return Files.readString(Path.of("trees/vda5050/hall.lif.json"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
