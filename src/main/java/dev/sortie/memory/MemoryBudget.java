package dev.sortie.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Divides the heap. What lasts may never take all of the budget, so requests always have some room. And what lasts is
 * never refused because of requests, so no request costs a robot its link.
 */
public final class MemoryBudget {
    /** A request that takes no more than this has room of its own, and is served while large ones are refused. */
    public static final int SMALL_BYTES = 256 << 10;

    /** The most that the cache of compiled trees holds. It is set aside and not counted. */
    public static final long CACHE_BYTES = cacheBytes(Runtime.getRuntime().maxMemory());

    /** The share of the heap that may be live, so that the collector has room to work. */
    private static final double LIVE = 0.8;

    private static final long BYTES_OF_AN_IDLE_SERVICE = 48L << 20;
    private static final long TWO_LARGEST_BODIES = 33L << 20;

    /** What has been admitted may grow this far past its limit. */
    private static final double HEADROOM = 1.2;

    private static final String TAKEN_BY_WHAT_LASTS =
            "Unfinished missions, robots and the library leave too little memory for a request this large. A smaller one may fit.";

    /** What memory is reserved for, with the largest share of the heap that this may have. */
    public enum Use {
        REQUESTS(1, false, "The memory for requests is used up."),
        BODIES(1.0 / 6, false, "Too many large requests are under way."),
        /** Reports that are being received or wait for their loop. Like what lasts, they never yield to requests. */
        REPORTS(1.0 / 6, false, "The memory for reports is used up."),
        /** Requests and replies on their way between replicas. */
        MESSAGES(1.0 / 3, false, "Too many large messages between replicas are under way."),
        MISSIONS(0.5, true, "The memory for missions is used up."),
        /** Room to turn the largest mission's state into JSON. */
        CHECKPOINTS(1, true, "The memory for missions is used up."),
        ROBOTS(0.3, true, "The memory for robots is used up."),
        LIBRARY(0.5, true, "The memory for the library is used up.");

        private final double share;
        private final boolean lasts;
        private final String usedUp;

        Use(double share, boolean lasts, String usedUp) {
            this.share = share;
            this.lasts = lasts;
            this.usedUp = usedUp;
        }
    }

    /** Something that several reservations hold. It counts as a mission's while one holds it. */
    private static final class Share {
        int missions;
        int others;
    }

    private final long heap;
    private final long total;
    private final long lastingLimit;
    private final Map<Use, Long> used = new EnumMap<>(Use.class);
    private final IdentityHashMap<Measured, Share> shares = new IdentityHashMap<>();
    private long all;
    private long lasting;
    private long small;

    public MemoryBudget(long heap) {
        this.heap = heap;
        total = Math.max(heap / 4, (long) (LIVE * (double) heap) - BYTES_OF_AN_IDLE_SERVICE - cacheBytes(heap));
        lastingLimit = total - Math.min(heap / 8, total / 4);
    }

    /** For this process's heap. Without compressed references, as under ZGC, objects are up to half as large again. */
    public static MemoryBudget ofProcess() {
        HotSpotDiagnosticMXBean options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        long heap = Runtime.getRuntime().maxMemory();
        boolean compressed = options != null
                && Boolean.parseBoolean(options.getVMOption("UseCompressedOops").getValue());
        return new MemoryBudget(compressed ? heap : heap / 3 * 2);
    }

    /** An empty reservation. */
    public Reservation reserve(Use use) {
        return new Reservation(this, use);
    }

    public synchronized long used(Use use) {
        return used.getOrDefault(use, 0L);
    }

    /** The most that this use can have when nothing else takes any. */
    public long limit(Use use) {
        long own = (long) (use.share * (double) heap);
        return use == Use.BODIES ? Math.max(own, TWO_LARGEST_BODIES) : Math.min(own, use.lasts ? lastingLimit : total);
    }

    /** How full a lasting use is: 1 when it reaches its own limit, or all that lasts reaches theirs. */
    public synchronized double fullness(Use use) {
        return Math.max((double) used(use) / (double) limit(use), (double) lasting / (double) lastingLimit);
    }

    /** Whether what was admitted for a lasting use may go on growing. */
    public boolean hasHeadroom(Use use) {
        return fullness(use) <= HEADROOM;
    }

    /** Throws {@link NoRoom} unless something new of these bytes fits, and {@code besides} more of another use. */
    public synchronized void requireRoom(Use use, long bytes, long besides) {
        if (bytes + besides > lastingLimit) {
            throw NoRoom.ever(bytes + besides, lastingLimit);
        }
        check(use, 0, bytes);
        if (lasting + bytes + besides > lastingLimit) {
            throw NoRoom.now(use.usedUp);
        }
    }

    public synchronized boolean isHeldByMission(Measured thing) {
        Share share = shares.get(thing);
        return share != null && share.missions > 0;
    }

    // What follows is for a reservation that holds this object's lock.

    /** Throws {@link NoRoom} unless a reservation that has {@code own} bytes may have {@code more}. */
    void check(Use use, long own, long more) {
        if (own + more > limit(use)) {
            throw NoRoom.ever(own + more, limit(use));
        }
        boolean fits = used(use) + more <= limit(use)
                && (use.lasts
                        ? (double) (lasting + more) <= HEADROOM * (double) lastingLimit
                        : use == Use.REPORTS || all + more <= total);
        if (!fits && !(isSmall(use, own + more) && small + more <= heap / 16)) {
            boolean lastingTakesIt = !use.lasts && use != Use.REPORTS && lasting + own + more > total;
            throw NoRoom.now(lastingTakesIt ? TAKEN_BY_WHAT_LASTS : use.usedUp);
        }
    }

    void resize(Use use, long from, long to) {
        small += (isSmall(use, to) ? to : 0) - (isSmall(use, from) ? from : 0);
        charge(use, to - from);
    }

    /** Adds a holder of a shared thing, or with {@code holders} of -1 takes one away. */
    void share(Use use, Measured thing, int holders) {
        Share share = shares.computeIfAbsent(thing, unused -> new Share());
        charge(share, -thing.heapBytes());
        if (use == Use.MISSIONS) {
            share.missions += holders;
        } else {
            share.others += holders;
        }
        charge(share, thing.heapBytes());
        if (share.missions + share.others == 0) {
            shares.remove(thing);
        }
    }

    private void charge(Share share, long bytes) {
        if (share.missions + share.others > 0) {
            charge(share.missions > 0 ? Use.MISSIONS : Use.REQUESTS, bytes);
        }
    }

    private void charge(Use use, long bytes) {
        used.merge(use, bytes, Long::sum);
        all += bytes;
        lasting += use.lasts ? bytes : 0;
    }

    private static boolean isSmall(Use use, long bytes) {
        return use == Use.REQUESTS && bytes <= SMALL_BYTES;
    }

    private static long cacheBytes(long heap) {
        return Math.min(32L << 20, heap / 16);
    }
}
