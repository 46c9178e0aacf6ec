package dev.sortie.engine;

/** Who carries out a {@link RemoteAction}. */
public enum ActionTarget {
    ROBOT,
    OPERATOR
}
