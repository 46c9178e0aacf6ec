package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.EntryName;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortType;
import java.util.stream.Stream;

/** Tells what a node does with an entry, and so whether the entry's value can change how a tree goes. */
final class EntryUses {
    private final Program program;

    EntryUses(Program program) {
        this.program = program;
    }

    boolean onlyWrites(int id, EntryName entry) {
        return program.node(id) instanceof RemoteAction
                && !guardsRead(id, entry)
                && portsInto(id, entry)
                        .noneMatch(port -> port.model().direction().reads())
                && portsInto(id, entry).findAny().isPresent();
    }

    /** Whether a node only hands the whole entry to the robot, which it will do with this value. */
    boolean passesOn(int id, EntryName entry, Object value) {
        return program.node(id).getClass() == RemoteAction.class
                && !guardsRead(id, entry)
                && portsInto(id, entry)
                        .allMatch(port -> entry.equals(program.resolve(id, requireNonNull(port.key())))
                                && takes(port.model().type(), value));
    }

    boolean takes(PortType type, Object value) {
        try {
            type.convert(value, program.constants());
            return true;
        } catch (ScriptException unfit) {
            return false;
        }
    }

    /** Whether a name is the entry or one of its fields. */
    static boolean leadsInto(EntryName name, EntryName entry) {
        return name.scope() == entry.scope()
                && (name.key().equals(entry.key()) || name.key().startsWith(entry.key() + "."));
    }

    private Stream<Port> portsInto(int id, EntryName entry) {
        return program.definition(id).ports().values().stream()
                .filter(port -> port.key() != null && leadsInto(program.resolve(id, port.key()), entry));
    }

    private boolean guardsRead(int id, EntryName entry) {
        return program.definition(id).attributes().guards().values().stream()
                .flatMap(script -> Stream.concat(script.reads().stream(), script.writes().stream()))
                .anyMatch(name -> leadsInto(program.resolve(id, name), entry));
    }
}
