package dev.sortie.common;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The moves of a state machine. A move that is not listed is a fault in the program, and throws. */
public final class TransitionTable<S extends Enum<S>, E extends Enum<E>> {
    /** One move, as a state diagram shows it. */
    public record Transition<S, E>(S from, E event, S to) {}

    private final Map<S, Map<E, S>> moves;
    private final Class<E> events;

    public TransitionTable(Class<S> states, Class<E> events) {
        moves = new EnumMap<>(states);
        this.events = events;
    }

    public TransitionTable<S, E> add(S from, E event, S to) {
        moves.computeIfAbsent(from, unused -> new EnumMap<>(events)).put(event, to);
        return this;
    }

    public boolean allows(S from, E event) {
        return moves.getOrDefault(from, Map.of()).containsKey(event);
    }

    public S next(S from, E event) {
        S to = moves.getOrDefault(from, Map.of()).get(event);
        if (to == null) {
            throw new IllegalStateException(event + " is not possible in " + from);
        }
        return to;
    }

    public List<Transition<S, E>> transitions() {
        List<Transition<S, E>> all = new ArrayList<>();
        moves.forEach((from, row) -> row.forEach((event, to) -> all.add(new Transition<>(from, event, to))));
        return all;
    }
}
