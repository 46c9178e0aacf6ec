package dev.sortie.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The query for one page of missions. Each state reads a page from its own stretch of an index, and no more.
 *
 * <p>The indexes are on the filter and the id joined into one text. Given plain columns, PostgreSQL often walks all
 * missions by id instead, expecting matches early, which for a robot that has long been idle is the whole table.
 */
record Listing(String sql, List<Object> arguments) {
    /** Sorts after every id. */
    private static final String NEWEST = "~";

    static Listing of(Set<String> states, @Nullable String robot, @Nullable String before, int limit) {
        String key = (states.isEmpty() ? "" : "state || ' ' || ") + (robot == null ? "" : "robot || ' ' || ") + "id";
        String page = "select summary, id from (select summary, id from missions where "
                + (robot == null ? "" : "robot = ? and ") + key + " > ? and " + key + " < ? order by " + key
                + " desc limit ?) as page";
        StringJoiner pages = new StringJoiner(" union all ", "", " order by id desc limit ?");
        List<Object> arguments = new ArrayList<>();
        for (String state : states.isEmpty() ? Set.of("") : states) {
            String prefix = (states.isEmpty() ? "" : state + " ") + (robot == null ? "" : robot + " ");
            pages.add(page);
            if (robot != null) {
                arguments.add(robot);
            }
            Collections.addAll(arguments, prefix, prefix + (before == null ? NEWEST : before), limit);
        }
        arguments.add(limit);
        return new Listing(pages.toString(), arguments);
    }
}
