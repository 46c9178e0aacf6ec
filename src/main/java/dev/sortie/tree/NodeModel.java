package dev.sortie.tree;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A node type as a palette describes it.
 *
 * @param script for a condition that a palette defines: a script over telemetry and the condition's ports
 */
public record NodeModel(
        String id,
        NodeKind kind,
        String description,
        List<PortModel> ports,
        int minChildren,
        int maxChildren,
        Set<Trait> traits,
        @Nullable String script) {

    public static final int ANY_NUMBER = Integer.MAX_VALUE;

    public enum Trait {
        /** A leaf that the robot carries out or reports. */
        ROBOT,
        /** A robot's leaf that nothing here provides, and that succeeds at once. */
        STAND_IN,
        /** A robot's leaf that nothing declares, and that is only assumed to be an action. */
        UNDECLARED,
        /** A condition that is evaluated afresh on every tick that reaches it. */
        SAFETY,
        /** A decorator that may answer without ticking its child. */
        CACHING,
        /** The result depends on nothing but the ports, the node's memory and the time that it asked to be woken at. */
        PURE,
        /** An action that is not started again after a pause or a preemption has cut it short. */
        UNREPEATABLE,
        /** A built-in node that came after 0.1.0. A plug-in's node or a robot's leaf of its name goes first. */
        YIELDS_NAME
    }

    public static NodeModel of(String id, NodeKind kind, String description, PortModel... ports) {
        int least = kind.isLeaf() ? 0 : 1;
        int most = kind == NodeKind.CONTROL ? ANY_NUMBER : least;
        return new NodeModel(id, kind, description, List.of(ports), least, most, Set.of(), null);
    }

    public NodeModel withChildren(int least, int most) {
        return new NodeModel(id, kind, description, ports, least, most, traits, script);
    }

    public NodeModel with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new NodeModel(id, kind, description, ports, minChildren, maxChildren, more, script);
    }

    /** With the marks that keep a robot safe, if either model has them. */
    public NodeModel withMarksOf(NodeModel other) {
        NodeModel marked = other.has(Trait.SAFETY) ? with(Trait.SAFETY) : this;
        return other.has(Trait.UNREPEATABLE) ? marked.with(Trait.UNREPEATABLE) : marked;
    }

    public NodeModel withPorts(List<PortModel> others) {
        return new NodeModel(id, kind, description, List.copyOf(others), minChildren, maxChildren, traits, script);
    }

    public NodeModel withScript(@Nullable String source) {
        return new NodeModel(id, kind, description, ports, minChildren, maxChildren, traits, source);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public @Nullable PortModel port(String name) {
        for (PortModel port : ports) {
            if (port.name().equals(name)) {
                return port;
            }
        }
        return null;
    }
}
