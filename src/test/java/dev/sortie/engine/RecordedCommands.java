package dev.sortie.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes down what ticks ask for, and ends nothing by itself. */
public final class RecordedCommands implements Commands {
    final List<String> log = new ArrayList<>();

    @Override
    public void start(RemoteAction action, long run, Object[] inputs) {
        Map<String, Object> named = action.inputs(inputs);
        log.add("start " + action.type() + (named.isEmpty() ? "" : " " + new TreeMap<>(named)));
    }

    @Override
    public void halt(RemoteAction action, long run) {
        log.add("halt " + action.type());
    }
}
