package dev.sortie.gateway;

import java.util.concurrent.atomic.AtomicBoolean;

/** One service of the configuration, as missions see it. All loops share it. */
public final class OutsideService {
    /** Hears of each call that has ended. It is called on tick loops, so it must be quick. */
    public interface Observer {
        void callEnded(CallResult.Outcome outcome, long millis);
    }

    private final String name;
    private final boolean idempotent;
    private final long timeoutMs;
    private final CallSlots slots;
    private final ServiceClient client;
    private final AtomicBoolean answering = new AtomicBoolean(true);
    private volatile Observer observer = (outcome, millis) -> {};

    /** {@code idempotent} says that the service carries out a call only once for each Idempotency-Key. */
    public OutsideService(String name, boolean idempotent, long timeoutMs, int maxCalls, ServiceClient client) {
        this.name = name;
        this.idempotent = idempotent;
        this.timeoutMs = timeoutMs;
        this.client = client;
        slots = new CallSlots(maxCalls);
    }

    public String name() {
        return name;
    }

    public boolean isIdempotent() {
        return idempotent;
    }

    public long timeoutMs() {
        return timeoutMs;
    }

    public CallSlots slots() {
        return slots;
    }

    public ServiceClient client() {
        return client;
    }

    /** Whether the last call that this process tried got an answer. True before the first. */
    public boolean isAnswering() {
        return answering.get();
    }

    /** Returns whether this changes it. */
    public boolean setAnswering(boolean answers) {
        return answering.getAndSet(answers) != answers;
    }

    public Observer observer() {
        return observer;
    }

    public void observe(Observer by) {
        observer = by;
    }
}
