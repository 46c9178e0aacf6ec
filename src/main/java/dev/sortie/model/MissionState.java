package dev.sortie.model;

public enum MissionState {
    QUEUED,
    RUNNING,
    PAUSED,
    CANCELING,
    SUCCEEDED,
    FAILED,
    CANCELED;

    public boolean isFinal() {
        return this == SUCCEEDED || this == FAILED || this == CANCELED;
    }
}
