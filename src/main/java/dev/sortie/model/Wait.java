package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What holds a mission up. */
public enum Wait {
    /** Its turn on the robot, or a robot of its pool. */
    @JsonProperty("robot")
    ROBOT,
    /** The link to the robot. */
    @JsonProperty("link")
    LINK,
    /** The robot's word that an action has stopped. */
    @JsonProperty("cancel")
    CANCEL,
    /** The end of the mission that preempted it. */
    @JsonProperty("preemption")
    PREEMPTION,
    /** An answer to a question or, if Sortie has paused it, the decision to resume or cancel it. */
    @JsonProperty("operator")
    OPERATOR,
    /** The store, which must hold a start or the end before either is made known. */
    @JsonProperty("store")
    STORE,
    /** A process that can run it. This one lacks its plug-in, its robot or a newer release. */
    @JsonProperty("recovery")
    RECOVERY,
    /** The lifting of its robot's hold. */
    @JsonProperty("hold")
    HOLD,
    /** The end of its clean-ups. */
    @JsonProperty("cleanup")
    CLEANUP,
    /** The end of an {@code Uninterruptible}, for which a cancel or a preemption waits. */
    @JsonProperty("uninterruptible")
    UNINTERRUPTIBLE,
    /** The grant of a {@code WithResource}. */
    @JsonProperty("resource")
    RESOURCE,
    /** The other parties of a {@code Rendezvous}. */
    @JsonProperty("rendezvous")
    RENDEZVOUS
}
