package dev.sortie.exploration;

import java.util.function.LongConsumer;

/**
 * The states found so far, numbered in the order of their finding. A hash only leads to a state, which is then compared
 * whole, so a collision cannot hide one. It belongs to one thread, and others read its snapshots.
 */
final class StateTable {
    static final int NONE = -1;
    static final int MAX_STATES = 1 << 30;

    private static final long INT_MASK = 0xFFFF_FFFFL;
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;
    private static final int FIRST_SLOTS = 256;
    private static final int HEADER = 2;
    private static final long MAX_ADDRESS = INT_MASK - 1;

    /** The states up to some moment. Later additions do not disturb it. */
    record Snapshot(LongPages records, LongPages addresses) {
        /** Returns the key's length. */
        int read(int id, long[] key, long[] zone) {
            long address = addresses.get(id);
            long header = records.get(address);
            int length = length(header);
            records.read(address + HEADER, key, length);
            records.read(address + HEADER + length, zone, Zones.storedSize(timers(header)));
            return length;
        }
    }

    private final LongConsumer memory;

    /**
     * For each state: its key's length, its timers and a link to the last state before it with the same key; its number
     * and its parent's; its key; its zone. A link is one more than the address of a record.
     */
    private final LongPages records;

    /** For each state, where its record is. */
    private final LongPages addresses;

    /** Open addressing. A slot has a key's hash, and a link to the last state with that key. */
    private LongPages slots;

    private int keys;

    StateTable(LongConsumer memory) {
        this.memory = memory;
        records = new LongPages(memory);
        addresses = new LongPages(memory);
        slots = new LongPages(memory);
        slots.extendTo(FIRST_SLOTS);
    }

    static int hash(long[] key, int length) {
        long hash = 0;
        for (int i = 0; i < length; i++) {
            hash = (hash ^ key[i]) * MULTIPLIER;
            hash ^= hash >>> Integer.SIZE;
        }
        return (int) ((hash * MULTIPLIER) >>> Integer.SIZE);
    }

    int size() {
        return (int) addresses.size();
    }

    /** The state that this one was first reached from. */
    int parent(int id) {
        return (int) (records.get(addresses.get(id) + 1) >> Integer.SIZE);
    }

    Snapshot snapshot() {
        return new Snapshot(records.snapshot(), addresses.snapshot());
    }

    /**
     * Loads what looking these hashes up will need. A look-up waits for memory twice, and here the processor can wait for
     * many at once. The result means nothing, and only keeps the loads from being optimized away.
     */
    long prefetch(int[] hashes, int count) {
        long mask = slots.size() - 1;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += slots.get(hashes[i] & mask);
        }
        for (int i = 0; i < count; i++) {
            long entry = slots.get(hashes[i] & mask);
            sum += records.get(
                    (int) (entry >>> Integer.SIZE) == hashes[i] ? Math.max(0, addressIn(entry)) + HEADER : 0);
        }
        return sum;
    }

    /** The number of a state with this key whose zone covers this one. If there is none, the state is added. */
    int findOrAdd(int hash, long[] key, int length, int timers, long[] zone, int parent) {
        if (keys * 2L >= slots.size()) {
            rehash();
        }
        long slot = slotOf(hash, key, length);
        long entry = slots.get(slot);
        int known = covering(entry, length, zone);
        if (known != NONE) {
            return known;
        }
        int id = size();
        long address = records.size();
        if (address > MAX_ADDRESS) {
            throw new SearchCut("The search reached its limit of 32 GiB of states.");
        }
        records.add((long) length << 40 | (long) timers << Integer.SIZE | (entry & INT_MASK));
        records.add((long) parent << Integer.SIZE | id);
        records.add(key, length);
        records.add(zone, Zones.storedSize(timers));
        addresses.add(address);
        slots.set(slot, (long) hash << Integer.SIZE | (address + 1));
        keys += entry == 0 ? 1 : 0;
        return id;
    }

    /** The slot that has the key, or the free one where it belongs. */
    private long slotOf(int hash, long[] key, int length) {
        long mask = slots.size() - 1;
        for (long slot = hash & mask; ; slot = (slot + 1) & mask) {
            long entry = slots.get(slot);
            if (entry == 0 || ((int) (entry >>> Integer.SIZE) == hash && hasKey(addressIn(entry), key, length))) {
                return slot;
            }
        }
    }

    private boolean hasKey(long address, long[] key, int length) {
        boolean same = length(records.get(address)) == length;
        for (int i = 0; same && i < length; i++) {
            same = records.get(address + HEADER + i) == key[i];
        }
        return same;
    }

    private int covering(long entry, int length, long[] zone) {
        long address = addressIn(entry);
        while (address != NONE) {
            long header = records.get(address);
            int size = Zones.storedSize(timers(header));
            int covered = 0;
            while (covered < size && records.get(address + HEADER + length + covered) >= zone[covered]) {
                covered++;
            }
            if (covered == size) {
                return (int) records.get(address + 1);
            }
            address = addressIn(header);
        }
        return NONE;
    }

    private void rehash() {
        LongPages larger = new LongPages(memory);
        larger.extendTo(2 * slots.size());
        long mask = larger.size() - 1;
        for (long old = 0; old < slots.size(); old++) {
            long entry = slots.get(old);
            if (entry != 0) {
                long slot = entry >> Integer.SIZE & mask;
                while (larger.get(slot) != 0) {
                    slot = (slot + 1) & mask;
                }
                larger.set(slot, entry);
            }
        }
        slots.drop();
        slots = larger;
    }

    private static long addressIn(long link) {
        return (link & INT_MASK) - 1;
    }

    private static int length(long header) {
        return (int) (header >>> 40);
    }

    private static int timers(long header) {
        return (int) (header >>> Integer.SIZE) & 0xFF;
    }
}
