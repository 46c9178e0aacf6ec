package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What follows a preemption outside any {@code Restartable}. */
public enum OnPreempt {
    /** The mission waits for an operator, as its robot is no longer where the tree left it. */
    @JsonProperty("ask")
    ASK,
    @JsonProperty("resume")
    RESUME,
    @JsonProperty("cancel")
    CANCEL
}
