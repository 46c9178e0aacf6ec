package dev.sortie.cluster;

import dev.sortie.executor.Time;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessException;

/**
 * Replicas that run the real membership code on one thread, with a simulated clock, network and table. As in Pekko, a
 * member can join through any one other, and each notices a silence after a time of its own.
 */
final class SimulatedCluster implements Time {
    private static final long STEP_MILLIS = 100;

    final Random random;
    final List<Machine> machines = new ArrayList<>();

    private final Map<String, MemoryReplicaRows.Row> rows = new TreeMap<>();
    private long millis;
    private int incarnations;

    /** A replica's process, which outlasts its memberships. */
    final class Machine {
        final String address = "replica-" + machines.size();

        /** Until when its messages to each other machine are lost. */
        private final Map<Machine, Long> cutUntil = new HashMap<>();

        private final JoinBackoff joinBackoff = new JoinBackoff(SimulatedCluster.this);
        private Node node = new Node(this);
        private long noDatabaseUntil;
        private long frozenUntil;
        int evictions;

        boolean isMember() {
            return node.lifecycle.isMember() && rows.containsKey(node.id) && node.cluster.contains(node);
        }

        void cutTo(Machine other, long forMillis) {
            cutUntil.put(other, millis + forMillis);
        }

        void loseDatabase(long forMillis) {
            noDatabaseUntil = millis + forMillis;
        }

        void freeze(long forMillis) {
            frozenUntil = millis + forMillis;
        }

        /** The process ends without removing its row, and another starts at its address. */
        void crash(long forMillis) {
            node = new Node(this);
            freeze(forMillis);
        }

        private boolean sendsTo(Machine other) {
            return millis >= frozenUntil && millis >= cutUntil.getOrDefault(other, 0L);
        }

        private boolean talksTo(Machine other) {
            return sendsTo(other) && other.sendsTo(this);
        }

        private void step() {
            node.gossip();
            try {
                if (node.lifecycle.step() != null) {
                    evictions++;
                    node.table.close();
                    node = new Node(this);
                }
            } catch (DataAccessException triedAgainAtTheNextStep) {
                // As in Membership.
            }
        }
    }

    private final class Node implements MemberNetwork {
        private final Machine machine;
        private final String id;
        private final ReplicaTable table;
        private final NodeLifecycle lifecycle;

        /** For each member that it knows, when that will count as unreachable. */
        private final Map<Node, Long> missedFrom = new LinkedHashMap<>();

        /** The members, in one list that they all share. */
        private List<Node> cluster = List.of();

        private Collection<String> contacts = List.of();
        private long upAt = Long.MAX_VALUE;
        private boolean downed;

        Node(Machine machine) {
            this.machine = machine;
            Time time = SimulatedCluster.this;
            id = machine.address + "#" + incarnations++;
            table = new ReplicaTable(
                    new MemoryReplicaRows(rows, time, () -> millis >= machine.noDatabaseUntil),
                    time,
                    id,
                    machine.address);
            lifecycle = new NodeLifecycle(this, table, machine.joinBackoff, Stream::empty, time);
        }

        void gossip() {
            if (!hasJoined()) {
                machines.stream()
                        .map(other -> other.node)
                        .filter(other -> contacts.contains(other.machine.address) && other.isUp() && hears(other))
                        .findFirst()
                        .ifPresent(contact -> enter(contact.cluster));
            } else if (cluster.contains(this)) {
                missedFrom.keySet().retainAll(cluster);
                for (Node other : cluster) {
                    if (hears(other) || !missedFrom.containsKey(other)) {
                        missedFrom.put(other, millis + 2300 + random.nextInt(800));
                    }
                }
            } else {
                downed = cluster.stream().anyMatch(this::hears);
            }
        }

        private boolean hears(Node other) {
            return other.machine.node == other && machine.talksTo(other.machine);
        }

        private void enter(List<Node> members) {
            members.removeIf(earlier -> earlier.machine == machine);
            members.add(this);
            cluster = members;
            upAt = millis + 200 + random.nextInt(1000);
        }

        @Override
        public void ping(String address, Runnable whenAnswered) {
            if (machines.stream().anyMatch(other -> other.address.equals(address) && machine.talksTo(other))) {
                whenAnswered.run();
            }
        }

        @Override
        public void join(Collection<String> addresses) {
            contacts = addresses;
        }

        @Override
        public void joinSelf() {
            enter(new ArrayList<>());
        }

        @Override
        public boolean hasJoined() {
            return upAt != Long.MAX_VALUE;
        }

        @Override
        public boolean isUp() {
            return millis >= upAt && !downed;
        }

        @Override
        public boolean isDowned() {
            return downed;
        }

        @Override
        public Set<String> members() {
            return missedFrom.keySet().stream().map(member -> member.id).collect(Collectors.toSet());
        }

        @Override
        public Set<String> unreachable() {
            return missedFrom.keySet().stream()
                    .filter(member -> millis >= missedFrom.get(member))
                    .map(member -> member.id)
                    .collect(Collectors.toSet());
        }

        @Override
        public void down(Set<String> ids) {
            cluster.removeIf(member -> ids.contains(member.id));
        }
    }

    /** Starts the replicas in a random order, and runs until they are one cluster. */
    SimulatedCluster(long seed, int size) {
        random = new Random(new SplittableRandom(seed).nextLong());
        for (int i = 0; i < size; i++) {
            machines.add(new Machine());
            machines.get(i).freeze(random.nextInt(3000));
        }
        run(15_000);
    }

    @Override
    public long nanos() {
        return millis * 1_000_000;
    }

    @Override
    public long wallMillis() {
        return millis;
    }

    void run(long forMillis) {
        List<Machine> order = new ArrayList<>(machines);
        for (long until = millis + forMillis; millis < until; millis += STEP_MILLIS) {
            Collections.shuffle(order, random);
            // Now and then a step comes late.
            order.stream()
                    .filter(machine -> millis >= machine.frozenUntil && random.nextInt(5) > 0)
                    .forEach(Machine::step);
        }
    }

    /** Whether these machines, and no others, are the cluster in the table and in the gossip. */
    boolean isMadeOf(List<Machine> members) {
        return rows.size() == members.size()
                && members.stream()
                        .allMatch(machine -> machine.isMember() && machine.node.cluster.size() == members.size());
    }
}
