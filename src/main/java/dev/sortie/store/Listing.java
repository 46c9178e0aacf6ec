package dev.sortie.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The query for one page of missions. Each state reads a page from its own stretch of an index, and no more. */
record Listing(String sql, List<Object> arguments) {
    /** Sorts after every id. */
    private static final String NEWEST = "~";

    static Listing of(Set<String> states, @Nullable String robot, @Nullable String before, int limit) {
        String page = "select summary, id from missions where " + (states.isEmpty() ? "" : "state = ? and ")
                + (robot == null ? "" : "robot = ? and ") + "id < ? order by id desc limit ?";
        List<Object> filter = new ArrayList<>();
        if (robot != null) {
            filter.add(robot);
        }
        filter.add(before == null ? NEWEST : before);
        filter.add(limit);
        if (states.isEmpty()) {
            return new Listing(page, filter);
        }
        StringJoiner pages = new StringJoiner(" union all ", "", " order by id desc limit ?");
        List<Object> arguments = new ArrayList<>();
        for (String state : states) {
            pages.add("select summary, id from (" + page + ") as page");
            arguments.add(state);
            arguments.addAll(filter);
        }
        arguments.add(limit);
        return new Listing(pages.toString(), arguments);
    }
}
