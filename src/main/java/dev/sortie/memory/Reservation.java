package dev.sortie.memory;

import java.util.List;
import java.util.stream.Stream;

/** One holder's part of a {@link MemoryBudget}. Any thread may use it. Once closed, it counts nothing more. */
public final class Reservation implements AutoCloseable {
    private final MemoryBudget budget;
    private final MemoryBudget.Use use;
    private List<Measured> shared = List.of();
    private long bytes;
    private boolean closed;

    Reservation(MemoryBudget budget, MemoryBudget.Use use) {
        this.budget = budget;
        this.use = use;
    }

    public long bytes() {
        synchronized (budget) {
            return bytes;
        }
    }

    /** With what it shares. */
    public long allBytes() {
        synchronized (budget) {
            return bytes + shared.stream().mapToLong(Measured::heapBytes).sum();
        }
    }

    /** Takes more, or throws {@link NoRoom}. */
    public void add(long more) {
        synchronized (budget) {
            resize(bytes + more);
        }
    }

    /** Throws {@link NoRoom} if it is to grow and cannot. */
    public void resize(long wanted) {
        synchronized (budget) {
            if (wanted > bytes) {
                budget.check(use, bytes, wanted - bytes);
            }
            force(wanted);
        }
    }

    /** Resizes whether or not there is room, for what exists already or must not be refused. */
    public void force(long wanted) {
        synchronized (budget) {
            if (!closed) {
                budget.resize(use, bytes, wanted);
                bytes = wanted;
            }
        }
    }

    /** Adds all that some plain data keeps alive, or throws {@link NoRoom}. See {@link HeapSize#of}. */
    public void hold(Object data) {
        add(HeapSize.of(data, this::share));
    }

    /** Holds something that exists already, and that counts once however many hold it. */
    @SuppressWarnings("ReferenceEquality") // Equal copies each take memory.
    public void share(Measured thing) {
        synchronized (budget) {
            if (!closed && shared.stream().noneMatch(held -> held == thing)) {
                shared = shared.isEmpty()
                        ? List.of(thing)
                        : Stream.concat(shared.stream(), Stream.of(thing)).toList();
                budget.share(use, thing, 1);
            }
        }
    }

    @Override
    public void close() {
        synchronized (budget) {
            force(0);
            shared.forEach(thing -> budget.share(use, thing, -1));
            shared = List.of();
            closed = true;
        }
    }
}
