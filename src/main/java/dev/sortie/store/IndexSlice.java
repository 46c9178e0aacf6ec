package dev.sortie.store;

import java.util.List;

/**
 * A part of an index that holds missions in the order of their ids. In a query its table is {@code s}.
 *
 * <p>The indexes of {@code missions} are on the filter and the id joined into one text. Given plain columns, PostgreSQL
 * often walks all missions by id instead, expecting matches early, which for a robot that has long been idle is the
 * whole table.
 *
 * @param key the indexed expression, which is {@code prefix} and then the id
 * @param condition what else selects the index or its part
 * @param firstId where it begins
 */
record IndexSlice(String table, String key, String prefix, Clause condition, String firstId) {
    static final String MISSIONS = "missions";
    static final String NAMES = "mission_names";
    static final String TERMS = "mission_terms";
    static final String OUTCOMES = "outcomes";

    private static final Clause ANY = Clause.of("true");

    /** The ids from {@code first} on and before {@code end}. */
    record Range(String first, String end) {
        static final Range ALL = new Range("", "~");

        Range from(String id) {
            return id.compareTo(first) > 0 ? new Range(id, end) : this;
        }

        Range before(String id) {
            return id.compareTo(end) < 0 ? new Range(first, id) : this;
        }

        boolean isEmpty() {
            return first.compareTo(end) >= 0;
        }
    }

    private IndexSlice(String table, String key, String prefix, Clause condition) {
        this(table, key, prefix, condition, "");
    }

    static IndexSlice whole(String table) {
        return new IndexSlice(table, "s.id", "", ANY);
    }

    /** Reads the table as it lies and sorts what it finds, since no index has this key. */
    static IndexSlice unordered(String table) {
        return new IndexSlice(table, "s.id || ''", "", ANY);
    }

    static IndexSlice ofTerm(String term) {
        return new IndexSlice(TERMS, "s.id", "", Clause.of("s.term = ?", term));
    }

    static IndexSlice ofState(String state) {
        return new IndexSlice(MISSIONS, "s.state || ' ' || s.id", state + " ", ANY);
    }

    static IndexSlice ofRobot(String robot) {
        return new IndexSlice(MISSIONS, "s.robot || ' ' || s.id", robot + " ", Clause.of("s.robot = ?", robot));
    }

    static IndexSlice ofStateAndRobot(String state, String robot) {
        return new IndexSlice(
                MISSIONS,
                "s.state || ' ' || s.robot || ' ' || s.id",
                state + " " + robot + " ",
                Clause.of("s.robot = ?", robot));
    }

    static IndexSlice ofWait(String wait) {
        return new IndexSlice(
                MISSIONS, "s.waiting_for || ' ' || s.id", wait + " ", Clause.of("s.waiting_for is not null"));
    }

    static IndexSlice ofLifetime(int lifetime, String firstId) {
        return new IndexSlice(OUTCOMES, "s.id", "", Clause.of("s.lifetime = ?", lifetime), firstId);
    }

    Clause where(Range range) {
        return Clause.join(
                " and ",
                List.of(
                        condition,
                        Clause.of(
                                key + " >= ? and " + key + " < ?",
                                prefix + range.from(firstId).first(),
                                prefix + range.end())));
    }

    /** Selects the ids of the newest missions that meet {@code where}. */
    Clause newest(Clause where, int limit) {
        return where.within("select s.id from " + table + " s where ", " order by " + key + " desc limit ?", limit);
    }
}
