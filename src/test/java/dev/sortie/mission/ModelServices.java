package dev.sortie.mission;

import dev.sortie.engine.nodes.http.RequestParts;
import dev.sortie.gateway.CallResult;
import dev.sortie.gateway.OutsideService;
import dev.sortie.gateway.ServiceClient;
import dev.sortie.gateway.ServiceDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The outside services of a {@link World}: {@code wms}, and {@code doors}, which is idempotent. */
final class ModelServices {
    static final long TIMEOUT_MILLIS = 10_000;

    /** One request that arrived. */
    record Arrival(String service, String key, String method, String target, long at) {}

    final List<Arrival> arrivals = new ArrayList<>();

    /** What the next process to boot allows. */
    int maxCalls = 4;

    LongSupplier answerMillis = () -> 1000;
    IntSupplier status = () -> 200;
    Consumer<Arrival> whenArrived = arrival -> {};

    private final World world;

    ModelServices(World world) {
        this.world = world;
    }

    /** {@code later} runs a task after a delay, unless the process has died. */
    ServiceDirectory directory(BiConsumer<Long, Runnable> later) {
        return new ServiceDirectory(Stream.of("wms", "doors")
                .map(name -> new OutsideService(name, name.equals("doors"), TIMEOUT_MILLIS, maxCalls, client(later)))
                .toList());
    }

    List<String> targets() {
        return arrivals.stream().map(Arrival::target).toList();
    }

    private ServiceClient client(BiConsumer<Long, Runnable> later) {
        return (call, whenDone) -> {
            RequestParts request = call.request();
            Arrival arrival =
                    new Arrival(request.service(), call.id(), request.method(), request.target(), world.now());
            arrivals.add(arrival);
            whenArrived.accept(arrival);
            long millis = answerMillis.getAsLong();
            int code = status.getAsInt();
            CallResult result = millis > call.timeoutMs()
                    ? CallResult.unknown("no answer came")
                    : new CallResult(
                            code == 200 ? CallResult.Outcome.SUCCEEDED : CallResult.Outcome.FAILED, code, "ok", "");
            later.accept(Math.min(millis, call.timeoutMs()), () -> whenDone.accept(result));
            return () -> {};
        };
    }
}
