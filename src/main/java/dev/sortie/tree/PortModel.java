package dev.sortie.tree;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** A port that a node type has. {@code fallback} is the literal that applies where a node leaves the port out. */
public record PortModel(
        String name,
        Direction direction,
        PortType type,
        @JsonProperty("default") @Nullable String fallback,
        boolean required,
        String description) {

    public enum Direction {
        INPUT,
        OUTPUT,
        INOUT,
        /** No model has the port. It is sent as an input, and written if the robot reports an output of its name. */
        UNDECLARED;

        public boolean reads() {
            return this != OUTPUT;
        }

        public boolean writes() {
            return this != INPUT;
        }
    }

    public static PortModel required(String name, PortType type, String description) {
        return new PortModel(name, Direction.INPUT, type, null, true, description);
    }

    public static PortModel optional(String name, PortType type, @Nullable String fallback, String description) {
        return new PortModel(name, Direction.INPUT, type, fallback, false, description);
    }

    public static PortModel output(String name, PortType type, String description) {
        return new PortModel(name, Direction.OUTPUT, type, null, false, description);
    }

    public static PortModel undeclared(String name) {
        return new PortModel(name, Direction.UNDECLARED, PortType.ANY, null, false, "");
    }
}
