package dev.sortie.executor;

import java.util.Arrays;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Timers by the millisecond: the next quarter second in a ring of buckets, later ones in a sorted set.
 *
 * <p>Buckets hold numbers that stand for timers, so that setting one again allocates nothing and stores no reference
 * for the collector to track. Netty's wheel allocates for each timer, and Agrona's searches a bucket for a free place.
 */
final class TimerWheel {
    static final int NOWHERE = -1;

    private static final int SLOTS = 256;
    private static final int FIRST = SLOTS;
    private static final int FAR = SLOTS + 1;
    private static final int NO_HANDLE = 0;

    private final Bucket[] buckets = new Bucket[SLOTS + 1];
    private final TreeSet<Timer> far =
            new TreeSet<>(Comparator.<Timer>comparingLong(timer -> timer.due).thenComparingInt(timer -> timer.handle));
    private final Bucket freeHandles = new Bucket();
    private Timer[] timers = new Timer[16];
    private int lastHandle;
    private int[] spare = Bucket.EMPTY;
    private int inRing;
    private long farDue = Timer.NEVER;
    private long cursor;

    private static final class Bucket {
        static final int[] EMPTY = {};

        int[] handles = EMPTY;
        int size;
        int next;

        int add(int handle) {
            if (size == handles.length) {
                handles = Arrays.copyOf(handles, Math.max(8, size * 2));
            }
            handles[size] = handle;
            return size++;
        }
    }

    TimerWheel(long now) {
        cursor = now;
        Arrays.setAll(buckets, slot -> new Bucket());
    }

    void schedule(Timer timer, long due) {
        remove(timer);
        if (due == Timer.NEVER) {
            release(timer);
            return;
        }
        enroll(timer, due);
        if (due - cursor < SLOTS) {
            put(timer, (int) Math.max(due, cursor) & (SLOTS - 1));
        } else {
            timer.slot = FAR;
            far.add(timer);
            farDue = Math.min(farDue, due);
        }
    }

    void scheduleFirst(Timer timer, long now) {
        if (timer.slot != FIRST) {
            remove(timer);
            enroll(timer, now);
            put(timer, FIRST);
        }
    }

    /** Takes out the next timer that is due. Give it to {@link #release} once it has fired. */
    @Nullable
    Timer poll(long now) {
        Timer timer = take(buckets[FIRST]);
        while (timer == null) {
            if (farDue <= cursor) {
                timer = far.first();
                remove(timer);
            } else if ((timer = take(buckets[(int) cursor & (SLOTS - 1)])) == null) {
                if (cursor >= now) {
                    return null;
                }
                cursor = inRing == 0 ? Math.min(now, farDue) : cursor + 1;
            }
        }
        return timer;
    }

    /** Forgets a timer, unless it is set. */
    void release(Timer timer) {
        if (timer.slot == NOWHERE && timer.handle != NO_HANDLE) {
            Arrays.fill(timers, timer.handle, timer.handle + 1, null);
            freeHandles.add(timer.handle);
            timer.handle = NO_HANDLE;
        }
    }

    /** A time at or before the earliest timer's. */
    long nextDue() {
        if (buckets[FIRST].size > 0) {
            return cursor;
        }
        long time = cursor;
        while (inRing > 0 && buckets[(int) time & (SLOTS - 1)].size == 0) {
            time++;
        }
        return inRing > 0 ? Math.min(time, farDue) : farDue;
    }

    private void enroll(Timer timer, long due) {
        timer.due = due;
        if (timer.handle == NO_HANDLE) {
            timer.handle = freeHandles.size > 0 ? freeHandles.handles[--freeHandles.size] : ++lastHandle;
            if (timer.handle == timers.length) {
                timers = Arrays.copyOf(timers, timers.length * 2);
            }
            timers[timer.handle] = timer;
        }
    }

    private void put(Timer timer, int slot) {
        Bucket bucket = buckets[slot];
        if (bucket.size == 0 && spare.length > bucket.handles.length) {
            // The array that was emptied last is still in the cache.
            int[] own = bucket.handles;
            bucket.handles = spare;
            spare = own;
        }
        timer.slot = slot;
        timer.position = bucket.add(timer.handle);
        inRing++;
    }

    private @Nullable Timer take(Bucket bucket) {
        while (bucket.next < bucket.size) {

            int handle = bucket.handles[bucket.next++];
            if (handle != NO_HANDLE) {
                Timer timer = timers[handle];
                timer.slot = NOWHERE;
                inRing--;
                return timer;
            }
        }
        if (bucket.size > 0) {
            bucket.size = 0;
            bucket.next = 0;
            int[] emptied = bucket.handles;
            if (emptied.length > spare.length) {
                bucket.handles = spare;
                spare = emptied;
            }
        }
        return null;
    }

    private void remove(Timer timer) {
        if (timer.slot == FAR) {
            far.remove(timer);
            farDue = far.isEmpty() ? Timer.NEVER : far.first().due;
        } else if (timer.slot != NOWHERE) {
            Bucket bucket = buckets[timer.slot];
            bucket.handles[timer.position] = NO_HANDLE;
            if (timer.position == bucket.size - 1) {
                bucket.size--;
            }
            inRing--;
        }
        timer.slot = NOWHERE;
    }
}
