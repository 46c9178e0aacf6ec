package dev.sortie.gateway;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bounds the calls to one service that are under way in this process. Others wait in order. Any thread may use it. */
public final class CallSlots {
    private final int capacity;
    private final Set<Ticket> waiting = new LinkedHashSet<>();
    private int taken;

    /** A slot, or a place in the queue for one. */
    public final class Ticket {
        private final Runnable whenGranted;
        private volatile boolean granted;

        private Ticket(Runnable whenGranted) {
            this.whenGranted = whenGranted;
        }

        public boolean isGranted() {
            return granted;
        }

        /** Gives up the slot or the place. */
        public void release() {
            Ticket next = passOn(this);
            if (next != null) {
                next.whenGranted.run();
            }
        }
    }

    public CallSlots(int capacity) {
        this.capacity = capacity;
    }

    /** {@code whenGranted} runs, on any thread, only if the ticket had to wait. */
    public synchronized Ticket take(Runnable whenGranted) {
        Ticket ticket = new Ticket(whenGranted);
        if (taken < capacity) {
            taken++;
            ticket.granted = true;
        } else {
            waiting.add(ticket);
        }
        return ticket;
    }

    public int capacity() {
        return capacity;
    }

    public synchronized int taken() {
        return taken;
    }

    public synchronized int waiting() {
        return waiting.size();
    }

    private synchronized @Nullable Ticket passOn(Ticket ticket) {
        if (!ticket.granted) {
            waiting.remove(ticket);
            return null;
        }
        ticket.granted = false;
        if (waiting.isEmpty()) {
            taken--;
            return null;
        }
        Ticket next = waiting.iterator().next();
        waiting.remove(next);
        next.granted = true;
        return next;
    }
}
