package dev.sortie.store;

import static dev.sortie.store.IndexSlice.MISSIONS;
import static dev.sortie.store.IndexSlice.NAMES;
import static dev.sortie.store.IndexSlice.OUTCOMES;
import static dev.sortie.store.IndexSlice.TERMS;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.store.IndexSlice.Range;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * One search. It walks the index that has the fewest missions for the filter, and looks the other conditions up by id.
 * It chooses that index itself, as neither planner knows how rare a label or a state is among the newest missions.
 *
 * <p>Ids begin with their time, so a range of times narrows the range of ids. The conditions still test the times.
 */
final class Listing {
    /** So many entries of each index are read to see which is the sparsest. */
    private static final int SAMPLE = 500;

    /** Reading on in a table is about this much cheaper than looking a row up. */
    private static final int ROWS_PER_LOOKUP = 10;

    /**
     * A search by name reads so many of the newest names in order, which fills a page if the name is common. It reads
     * the rest in any order, which is twice as fast.
     */
    private static final int NAMES_IN_ORDER = 5000;

    private final Sql sql;
    private final MissionFilter filter;

    /** The conditions on each table's columns, in which {@code @} stands for the table. */
    private final Map<String, List<Clause>> conditions = new LinkedHashMap<>();

    /** The labels and the tree that a mission must have, as {@link IndexedFields} writes them. */
    private final List<String> terms = new ArrayList<>();

    /** Each is a list of slices that together hold all missions that are sought. */
    private final List<List<IndexSlice>> indexes = new ArrayList<>();

    private Listing(Sql sql, MissionFilter filter, boolean onlyEnded) {
        this.sql = sql;
        this.filter = filter;
        // The outcomes repeat what statistics most often ask, which saves a lookup for each mission.
        String missions = onlyEnded ? OUTCOMES : MISSIONS;
        String creation = onlyEnded ? OUTCOMES : NAMES;
        String robot = filter.robot();
        if (filter.name() != null) {
            String part = IndexedFields.fold(filter.name()).replaceAll("[%_!]", "!$0");
            require(NAMES, Clause.of("@.name like ? escape '!'", "%" + part + "%"));
        }
        if (filter.createdAfter() != null) {
            require(
                    creation,
                    Clause.of("@.created_at > ?", filter.createdAfter().toEpochMilli()));
        }
        if (filter.createdBefore() != null) {
            require(
                    creation,
                    Clause.of(
                            "@.created_at <= ?",
                            filter.createdBefore().minusNanos(1).toEpochMilli()));
        }
        if (filter.endedAfter() != null) {

            require(OUTCOMES, Clause.of("@.ended_at > ?", filter.endedAfter().toEpochMilli()));
        }
        if (filter.failedNode() != null) {
            require(OUTCOMES, Clause.of("@.failed_node = ?", IndexedFields.storable(filter.failedNode())));
        }
        if (robot != null) {
            require(missions, Clause.of("@.robot = ?", robot));
        }
        if (!filter.states().isEmpty()) {
            require(missions, oneOf("@.state", filter.states()));
            indexes.add(filter.states().stream()
                    .map(state -> robot == null ? IndexSlice.ofState(state) : IndexSlice.ofStateAndRobot(state, robot))
                    .toList());
        } else if (robot != null) {
            indexes.add(List.of(IndexSlice.ofRobot(robot)));
        }
        if (!filter.waits().isEmpty()) {
            require(MISSIONS, oneOf("@.waiting_for", filter.waits()));
            indexes.add(filter.waits().stream().map(IndexSlice::ofWait).toList());
        }
        filter.labels().forEach(label -> terms.add(IndexedFields.labelTerm(label)));
        terms.forEach(term -> indexes.add(List.of(IndexSlice.ofTerm(term))));
        if (filter.tree() != null) {
            String term = IndexedFields.treeTerm(filter.tree());
            indexes.add(List.of(IndexSlice.ofTerm(term)));
            if (onlyEnded) {
                require(OUTCOMES, Clause.of("@.tree = ?", filter.tree()));
            } else {
                terms.add(term);
            }
        }
    }

    /** The summaries of the newest missions that come before an id. */
    static List<String> page(Sql sql, MissionFilter filter, @Nullable String before, int limit) {
        List<String> summaries = new ArrayList<>();
        for (Clause query : pageQueries(sql, filter, before, limit)) {
            if (summaries.size() < limit) {
                summaries.addAll(sql.texts(query.sql(), query.values()));
            }
        }
        return summaries.stream().filter(Objects::nonNull).limit(limit).toList();
    }

    /** Each finds older missions than the one before. */
    static List<Clause> pageQueries(Sql sql, MissionFilter filter, @Nullable String before, int limit) {
        Listing listing = new Listing(sql, filter, false);
        String table = Stream.of(NAMES, OUTCOMES)
                .filter(listing.conditions::containsKey)
                .findFirst()
                .orElse(MISSIONS);
        List<Clause> queries = new ArrayList<>();
        listing.walk(
                before == null ? Range.ALL : Range.ALL.before(before), table, filter.name() != null, (index, range) -> {
                    boolean scansNames = filter.name() != null && index.equals(List.of(IndexSlice.whole(NAMES)));
                    String boundary = scansNames ? listing.reach(index, range, NAMES_IN_ORDER) : "";
                    queries.add(listing.summaries(index, range.from(boundary), limit));
                    if (!boundary.isEmpty()) {
                        queries.add(
                                listing.summaries(List.of(IndexSlice.unordered(NAMES)), range.before(boundary), limit));
                    }
                });
        return queries;
    }

    /**
     * Reads columns of the outcomes of all missions that have ended, in any order. The first column is null in a row that
     * is to be passed over.
     */
    static void outcomes(
            Sql sql, MissionFilter filter, String columns, @Nullable String condition, RowCallbackHandler each) {
        Listing listing = new Listing(sql, filter, true);
        listing.require(OUTCOMES, Clause.of(requireNonNullElse(condition, "true")));
        listing.walk(Range.ALL, OUTCOMES, true, (index, range) -> {
            for (IndexSlice slice : index) {
                Clause query = listing.outcomes(slice, range, columns);
                sql.each(query.sql(), each, query.values());
            }
        });
    }

    /**
     * Divides the ids, newest first, into ranges and gives each with the index to read it from.
     *
     * @param table the one to read where no index helps
     * @param scans whether reading that table can be cheaper than an index that has many of the missions
     */
    private void walk(Range ids, String table, boolean scans, BiConsumer<List<IndexSlice>, Range> read) {
        Range range = narrowed(ids);
        Instant endedAfter = filter.endedAfter();
        String boundary = endedAfter == null ? "" : Ids.firstAt(endedAfter.toEpochMilli());
        Range later = range.from(boundary);
        if (!later.isEmpty()) {
            read.accept(cheapest(later, IndexSlice.whole(table), scans), later);
        }
        // Of the missions from before that time, only the few that were then unfinished can have ended after it.
        Range earlier = range.before(boundary);
        if (endedAfter != null && !earlier.isEmpty()) {
            read.accept(
                    indexes.stream()
                            .filter(index -> reach(index, earlier, SAMPLE).isEmpty())
                            .findFirst()
                            .orElse(Lifetimes.endedAfter(endedAfter.toEpochMilli())),
                    earlier);
        }
    }

    private Range narrowed(Range ids) {
        Instant after = filter.createdAfter();
        Instant before = filter.createdBefore();
        if (after == null && before == null) {
            return ids;
        }
        long skew = sql.number(
                "select coalesce(max(skew), ?) from mission_names where skew is not null",
                MissionIndex.USUAL_SKEW_MILLIS);
        Range range = after == null ? ids : ids.from(Ids.firstAt(after.toEpochMilli() - skew));
        return before == null ? range : range.before(Ids.firstAt(before.toEpochMilli() + skew + 1));
    }

    private List<IndexSlice> cheapest(Range range, IndexSlice whole, boolean scans) {
        if (indexes.isEmpty()) {
            return List.of(whole);
        }
        if (indexes.size() == 1 && !scans) {
            return indexes.get(0);
        }
        Map.Entry<List<IndexSlice>, String> sparsest = indexes.stream()
                .map(index -> Map.entry(index, reach(index, range, SAMPLE)))
                .min(Map.Entry.comparingByValue())
                .orElseThrow();
        boolean tooDense = scans
                && !sparsest.getValue().isEmpty()
                && reach(List.of(whole), range, SAMPLE * ROWS_PER_LOOKUP).compareTo(sparsest.getValue()) < 0;
        return tooDense ? List.of(whole) : sparsest.getKey();
    }

    /** The id that reading so many entries leads back to, or "" if there are fewer. */
    private String reach(List<IndexSlice> index, Range range, int entries) {
        return index.stream()
                .map(slice -> slice.newest(slice.where(range), 1).within("", " offset ?", entries))
                .flatMap(query -> sql.texts(query.sql(), query.values()).stream())
                .max(Comparator.naturalOrder())
                .orElse("");
    }

    /** One statement, so that a mission that changes its state meanwhile is in exactly one slice. */
    private Clause summaries(List<IndexSlice> index, Range range, int limit) {
        List<Clause> pages = index.stream()
                .map(slice -> slice.newest(where(slice, range, null), limit).within("select id from (", ") as page"))
                .toList();
        return Clause.join(" union all ", pages)
                .within(
                        "select (select summary from missions m where m.id = found.id) from (",
                        " order by id desc limit ?) as found order by found.id desc",
                        limit);
    }

    private Clause outcomes(IndexSlice slice, Range range, String columns) {
        if (slice.table().equals(OUTCOMES)) {
            return where(slice, range, null)
                    .within("select " + columns.replace("@", "s") + " from outcomes s where ", "");
        }
        // An outer join keeps the planner from reading the outcomes first.
        return Clause.join(
                " where ",
                List.of(
                        conditionsOn(OUTCOMES, "o")
                                .within(
                                        "select " + columns.replace("@", "o") + " from " + slice.table()
                                                + " s left join outcomes o on o.id = s.id and ",
                                        ""),
                        where(slice, range, OUTCOMES)));
    }

    /** All conditions but those on a table that is {@code joined}. Scalar subqueries are never made into joins. */
    private Clause where(IndexSlice slice, Range range, @Nullable String joined) {
        List<Clause> all = new ArrayList<>(List.of(slice.where(range)));
        for (String table : conditions.keySet()) {
            if (table.equals(slice.table())) {
                // SQLite tests conditions in their order, and these rule out the most.
                all.add(0, conditionsOn(table, "s"));
            } else if (!table.equals(joined)) {
                all.add(conditionsOn(table, "t")
                        .within("(select 1 from " + table + " t where t.id = s.id and ", ") = 1"));
            }
        }
        terms.stream()
                .filter(term -> !slice.equals(IndexSlice.ofTerm(term)))
                .forEach(term -> all.add(
                        Clause.of("(select 1 from " + TERMS + " t where t.term = ? and t.id = s.id) = 1", term)));
        return Clause.join(" and ", all);
    }

    private Clause conditionsOn(String table, String alias) {
        Clause all = Clause.join(" and ", conditions.getOrDefault(table, List.of()));
        return new Clause(all.sql().replace("@", alias), all.arguments());
    }

    private void require(String table, Clause condition) {
        conditions.computeIfAbsent(table, unused -> new ArrayList<>()).add(condition);
    }

    private static Clause oneOf(String column, Set<String> values) {
        return Clause.of(column + " in (" + Sql.repeat("?", values.size()) + ")", values.toArray());
    }
}
