package dev.sortie.shard;

import dev.sortie.common.Refusal;
import dev.sortie.model.RobotIdentity;
import dev.sortie.robot.RobotLocation;
import dev.sortie.robot.session.DuplicateCheck;
import dev.sortie.store.Ids;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Which machine each robot id of this process stands for, so that none is driven under two ids. For any thread. */
public final class RobotDirectory implements DuplicateCheck {
    /** Two robots may well report the same counter or time of boot, but not the same long random number. */
    private static final Pattern RANDOM = Pattern.compile("(?i)(?=[-0-9a-f]*[a-f])(?:-?[0-9a-f]){12}");

    /** The {@code bootId} of a key that finds a robot whatever it has reported, or one that has not reported. */
    private enum Any {
        ALL,
        UNHEARD
    }

    /** {@code host} is null in a key that finds a robot under any name of its host. */
    private record Key(
            @Nullable String host,
            int port,
            String path,
            @Nullable Object bootId) {
        static Key of(RobotIdentity identity, boolean anyHost, @Nullable Object bootId) {
            RobotLocation at = identity.location();
            return new Key(anyHost ? null : at.host(), at.port(), at.path(), bootId);
        }
    }

    private final Map<String, RobotIdentity> byId = new HashMap<>();
    private final Map<Key, Set<String>> byKey = new HashMap<>();

    /** Read without the lock, as every link looks here at every report. */
    private final Map<String, Long> leastEpochs = new ConcurrentHashMap<>();

    /** The robot of each unfinished mission. Read without the lock too. */
    private final Map<String, String> robotsByMission = new ConcurrentHashMap<>();

    /** For an id that has been seen carrying out another's action, that other id. */
    private final Map<String, String> duplicates = new HashMap<>();

    public synchronized @Nullable RobotIdentity identity(String id) {
        return byId.get(id);
    }

    public synchronized boolean isAt(String id, RobotLocation location) {
        RobotIdentity known = byId.get(id);
        return known != null && known.location().equals(location);
    }

    /**
     * The highest epoch that a probe or a second id has shown this robot, or 0. A machine can be recognised only by
     * connecting to it, and that may raise its epoch above its owner's, which must then use this one.
     */
    @Override
    public long leastEpoch(String id) {
        return leastEpochs.getOrDefault(id, 0L);
    }

    /**
     * Another robot that a new one must be taken for. One server may serve several robots at one URL, but only their
     * different boot ids can show that.
     */
    synchronized @Nullable String duplicateOfNew(String id, RobotIdentity identity) {
        List<Key> keys = identifyingKeys(identity);
        keys.add(Key.of(identity, false, identity.bootId() == null ? Any.ALL : Any.UNHEARD));
        return other(id, keys);
    }

    /** Throws {@link Refusal} if a new robot must be taken for another. */
    public synchronized void requireNoDuplicate(String id, RobotIdentity identity) {
        String other = duplicateOfNew(id, identity);
        if (other != null) {
            leastEpochs.merge(other, identity.epoch(), Math::max);
            throw Refusal.conflict(
                    "The robot '" + other + "' is at this address, and one machine can have only one id. If"
                            + " one server serves both, it must be running and report a different bootId for each.");
        }
    }

    /** Enters a new or moved robot, or throws {@link Refusal}. One without an identity is not compared with others. */
    synchronized void claim(String id, @Nullable RobotIdentity identity) {
        if (identity == null) {
            put(id, null);
        } else if (!isAt(id, identity.location())) {
            requireNoDuplicate(id, identity);
            forgetDuplicates(id);
            put(id, identity);
            leastEpochs.merge(id, identity.epoch(), Math::max);
        }
    }

    @Override
    public synchronized @Nullable String duplicateByBootId(String id, @Nullable String bootId, long epoch) {
        RobotIdentity known = byId.get(id);
        if (known == null) {
            return null;
        }
        RobotIdentity identity = new RobotIdentity(known.location(), true, bootId);
        String other = duplicates.containsKey(id) ? duplicates.get(id) : other(id, identifyingKeys(identity));
        if (other == null) {
            put(id, identity);
        } else {
            leastEpochs.merge(other, epoch, Math::max);
        }
        return other;
    }

    void missionAdded(String mission, String robot) {
        robotsByMission.put(mission, robot);
    }

    void missionRemoved(String mission) {
        robotsByMission.remove(mission);
    }

    /** This finds a machine that answers under several ports or paths. The id that is found out first gives way. */
    @Override
    public @Nullable String duplicateByAction(String id, String action, long epoch) {
        String other = robotsByMission.get(StringUtils.left(action, Ids.MISSION_LENGTH));
        if (other == null || other.equals(id)) {
            return null;
        }
        synchronized (this) {
            if (duplicates.containsKey(other) || !byId.containsKey(id)) {
                return null;
            }
            duplicates.put(id, other);
            leastEpochs.merge(other, epoch, Math::max);
            return other;
        }
    }

    synchronized void put(String id, @Nullable RobotIdentity identity) {
        RobotIdentity old = identity == null ? byId.remove(id) : byId.put(id, identity);
        if (old != null) {
            keys(old)
                    .forEach(key ->
                            byKey.computeIfPresent(key, (same, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids));
        }
        if (identity == null) {
            leastEpochs.remove(id);
            forgetDuplicates(id);
        } else {
            keys(identity)
                    .forEach(key -> byKey.computeIfAbsent(key, unused -> new LinkedHashSet<>())
                            .add(id));
        }
    }

    private void forgetDuplicates(String id) {
        duplicates.remove(id);
        duplicates.values().removeIf(id::equals);
    }

    /** The keys under which a robot that has reported the same is found. */
    private static List<Key> identifyingKeys(RobotIdentity identity) {
        String bootId = identity.bootId();
        List<Key> keys = new ArrayList<>(List.of(Key.of(identity, false, bootId)));
        if (bootId != null && RANDOM.matcher(StringUtils.left(bootId, 200)).find()) {
            keys.add(Key.of(identity, true, bootId));
        }
        return keys;
    }

    private static List<Key> keys(RobotIdentity identity) {
        List<Key> keys = identity.heard()
                ? identifyingKeys(identity)
                : new ArrayList<>(List.of(Key.of(identity, false, Any.UNHEARD)));
        keys.add(Key.of(identity, false, Any.ALL));
        return keys;
    }

    private @Nullable String other(String id, List<Key> keys) {
        for (Key key : keys) {
            for (String found : byKey.getOrDefault(key, Set.of())) {
                if (!found.equals(id)) {
                    return found;
                }
            }
        }
        return null;
    }
}
