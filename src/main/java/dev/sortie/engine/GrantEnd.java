package dev.sortie.engine;

/** Where the robot is when a {@link WithResource} is done with its grant. */
public enum GrantEnd {
    /** Where it was before, since the child gave it no action. */
    UNUSED,
    /** Outside the resource. */
    VACATED,
    /** Perhaps still inside, so the grant stays with it. */
    KEPT
}
