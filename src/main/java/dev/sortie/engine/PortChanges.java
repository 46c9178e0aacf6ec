package dev.sortie.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.sortie.tree.NodeKind;
import dev.sortie.tree.Port;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an edit has changed in the ports of a paired node, and in where they lead. Ids are those of the tree before. */
record PortChanges(NodeMatch match) {
    /** An entry, with the literal that its subtree is given for it. */
    private record Source(EntryName name, @Nullable Object literal) {}

    /** A node in one of the two trees. {@code subtrees} gives the ids by which the owners of entries are compared. */
    private record Side(Program program, int id, IntUnaryOperator subtrees) {
        Map<String, EntryName> entries() {
            return program.definition(id).ports().values().stream()
                    .filter(port -> port.key() != null)
                    .collect(Collectors.toMap(
                            Port::name, port -> comparable(program.resolve(id, requireNonNull(port.key())))));
        }

        /** Null if the node chooses entries while it runs. */
        @Nullable
        List<Source> sources() {
            List<Integer> slots = program.info(id).touches();
            return slots == null
                    ? null
                    : slots.stream()
                            .map(program.layout().entries::get)
                            .map(this::source)
                            .toList();
        }

        Source watched() {
            Port port = requireNonNull(program.definition(id).ports().get("entry"));
            return source(program.resolve(id, requireNonNullElseGet(port.key(), port.text()::strip)));
        }

        private Source source(EntryName name) {
            // The main tree's entries keep their values through an edit.
            Integer slot = name.scope() > EntryName.MAIN ? program.layout().find(name) : null;
            return new Source(
                    comparable(name),
                    slot == null ? null : program.layout().initialValues.get(slot));
        }

        private EntryName comparable(EntryName name) {
            return name.scope() > EntryName.MAIN ? new EntryName(subtrees.applyAsInt(name.scope()), name.key()) : name;
        }
    }

    /** Whether its own ports have changed, or those ports of the subtrees around it that it uses. */
    boolean reach(int id) {
        return at(id) || (around(id) && (before(id).sources() == null || differ(id, Side::sources)));
    }

    /** Whether its own ports have changed. */
    boolean at(int id) {
        int edited = match.counterpart(id);
        return edited != 0
                && !NodeMatch.ports(match.from().definition(id))
                        .equals(NodeMatch.ports(match.to().definition(edited)));
    }

    /** Whether any port of a subtree that it is in has changed. */
    boolean around(int node) {
        Program from = match.from();
        return IntStream.iterate(from.parent(node), id -> id != 0, from::parent)
                .anyMatch(id -> from.definition(id).model().kind() == NodeKind.SUBTREE && at(id));
    }

    boolean namesOtherEntries(int id) {
        return differ(id, Side::entries);
    }

    boolean watchesAnotherEntry(int id) {
        return differ(id, Side::watched);
    }

    private boolean differ(int id, Function<Side, @Nullable Object> part) {
        return !Objects.equals(
                part.apply(before(id)), part.apply(new Side(match.to(), match.counterpart(id), scope -> scope)));
    }

    private Side before(int id) {
        return new Side(match.from(), id, match::counterpart);
    }
}
