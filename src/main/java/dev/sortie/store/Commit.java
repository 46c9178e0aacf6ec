package dev.sortie.store;

import dev.sortie.store.MissionStore.Group;
import dev.sortie.store.MissionStore.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * One transaction of groups. It locks leases first, then keys and recipes in sorted order, and the event counter last,
 * so that replicas wait for each other as little as they can.
 */
final class Commit {
    private record Fence(int shard, long epoch) {
        static Fence of(Group group) {
            return new Fence(group.lease().shard(), group.lease().epoch());
        }
    }

    private record Claim(KeyClaim key, int group) {}

    private final Sql sql;
    private final long wallMillis;
    private final NetChanges changes;

    Commit(Sql sql, RecipeTable recipes, long wallMillis) {
        this.sql = sql;
        this.wallMillis = wallMillis;
        this.changes = new NetChanges(sql, recipes, wallMillis);
    }

    List<Outcome> apply(List<Group> groups) {
        Set<Fence> standing = checkLeases(groups);
        List<Outcome> outcomes = new ArrayList<>(groups.size());
        for (Group group : groups) {
            outcomes.add(standing.contains(Fence.of(group)) ? Outcome.COMMITTED : Outcome.FENCED);
        }
        // Keys are claimed in batches, but a removal frees a key for the groups after it.
        int from = 0;
        for (int to = 1; to <= groups.size(); to++) {
            if (to == groups.size() || removesAMission(groups.get(to - 1))) {
                applyRun(groups.subList(from, to), outcomes.subList(from, to));
                from = to;
            }
        }
        changes.finish();
        return outcomes;
    }

    private Set<Fence> checkLeases(List<Group> groups) {
        List<Fence> fences = groups.stream().map(Fence::of).distinct().toList();
        List<Object> arguments = new ArrayList<>(List.of(wallMillis));
        fences.forEach(fence -> Collections.addAll(arguments, fence.shard(), fence.epoch()));
        return Set.copyOf(sql.list(
                "update shards set alive_at = ? where (id, epoch) in (values " + Sql.repeat("(?, ?)", fences.size())
                        + ") returning id, epoch",
                (row, n) -> new Fence(row.getInt(1), row.getLong(2)),
                arguments.toArray()));
    }

    private static boolean removesAMission(Group group) {
        return group.changes().stream().anyMatch(Change.DeleteMission.class::isInstance);
    }

    private void applyRun(List<Group> groups, List<Outcome> outcomes) {
        claimKeys(groups, outcomes);
        for (int i = 0; i < groups.size(); i++) {
            if (outcomes.get(i) == Outcome.COMMITTED) {
                Group group = groups.get(i);
                group.changes()
                        .forEach(change -> changes.add(change, group.lease().shard()));
            }
        }
    }

    private void claimKeys(List<Group> groups, List<Outcome> outcomes) {
        List<Claim> claims = new ArrayList<>();
        for (int i = 0; i < groups.size(); i++) {
            for (Change change : groups.get(i).changes()) {
                if (outcomes.get(i) == Outcome.COMMITTED
                        && change instanceof Change.CreateMission create
                        && create.key() != null) {
                    claims.add(new Claim(create.key(), i));
                }
            }
        }
        claims.sort(Comparator.comparing(claim -> claim.key().key()));
        // A mission that holds its key already counts as one row: its commit is being repeated.
        int[] rows = sql.batch(
                """
                insert into claims (hash, fingerprint, mission) values (?, ?, ?)
                on conflict (hash) do update set fingerprint = claims.fingerprint where claims.mission = excluded.mission
                """,
                claims,
                claim -> Sql.row(
                        claim.key().key(),
                        claim.key().fingerprint(),
                        claim.key().mission()));
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] == 0) {
                outcomes.set(claims.get(i).group(), Outcome.KEY_TAKEN);
            }
        }
        claims.removeIf(claim -> outcomes.get(claim.group()) == Outcome.COMMITTED);
        sql.batch(
                "delete from claims where mission = ?",
                claims,
                claim -> Sql.row(claim.key().mission()));
    }
}
