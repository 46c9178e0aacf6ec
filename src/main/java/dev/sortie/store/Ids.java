package dev.sortie.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Refusal;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Makes mission ids, and finds the shard that a mission, a robot or an idempotency key belongs to. */
public final class Ids {
    public static final int MISSION_LENGTH = 36;

    private static final Pattern MISSION = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final int COUNTER_BITS = 12;
    private static final int HEX = 16;

    private final AtomicLong lastStamp = new AtomicLong();
    private final RandomGenerator random;

    public Ids(RandomGenerator random) {
        this.random = random;
    }

    /** A version 7 UUID that sorts after those made before it here, and whose last byte is the shard. */
    public String next(int shard, long wallMillis) {
        long stamp = lastStamp.updateAndGet(last -> Math.max(last + 1, wallMillis << COUNTER_BITS));
        long high = (stamp >> COUNTER_BITS) << 16 | 0x7000 | (stamp & 0xfff);
        long low = Long.MIN_VALUE | ((random.nextLong() >>> 2) & ~0xffL) | shard;
        return new UUID(high, low).toString();
    }

    public static boolean isMission(String id) {
        return MISSION.matcher(id).matches();
    }

    /** The wall time in a mission's id, or 0 if it is no such id. */
    static long millisOf(String id) {
        return isMission(id) ? UUID.fromString(id).getMostSignificantBits() >>> 16 : 0;
    }

    /** Sorts after the ids of earlier times, and before all others. */
    static String firstAt(long wallMillis) {
        return new UUID(Math.max(0, wallMillis) << 16, 0).toString();
    }

    /** Throws {@link Refusal} if no mission could have this id. */
    public static int shardOfMission(String id) {
        if (!isMission(id)) {
            throw Refusal.noMission(id);
        }
        return Integer.parseInt(id, id.length() - 2, id.length(), HEX) % MissionStore.SHARDS;
    }

    /** The shard of a robot's id or of an idempotency key. Stored data depends on this function. */
    public static int shardOf(String name) {
        CRC32 checksum = new CRC32();
        checksum.update(name.getBytes(UTF_8));
        return (int) (checksum.getValue() % MissionStore.SHARDS);
    }
}
