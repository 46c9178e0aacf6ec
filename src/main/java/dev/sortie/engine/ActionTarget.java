package dev.sortie.engine;

/** Who carries out a {@link RemoteAction}. */
public enum ActionTarget {
    ROBOT,
    OPERATOR,
    /** An outside system that is called over HTTP. */
    SERVICE,
    /** The owner of the resources, for a grant. */
    RESOURCE,
    /** The other parties. */
    RENDEZVOUS
}
