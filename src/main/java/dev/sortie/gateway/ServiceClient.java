package dev.sortie.gateway;

import dev.sortie.engine.nodes.http.RequestParts;
import java.util.function.Consumer;

/** Carries calls to one service. It sends each at most once, and never blocks. */
public interface ServiceClient {
    /**
     * A request with what the mission adds to it.
     *
     * @param id the action's, which is sent as the Idempotency-Key
     * @param keepsResponse false if only the status matters
     */
    record ServiceCall(String id, RequestParts request, long timeoutMs, boolean keepsResponse) {}

    interface Exchange {
        /** Breaks the call off if it is still under way, and gives back the memory that its reply is counted with. */
        void close();
    }

    /** {@code whenDone} runs once, on any thread, unless the exchange is closed first. */
    Exchange send(ServiceCall call, Consumer<CallResult> whenDone);
}
