package dev.sortie.mission.checkpoint;

/** A stored mission is sound, but needs something that this process lacks: a plug-in, a robot or a newer release. */
public final class Unsupported extends IllegalArgumentException {
    public Unsupported(String reason) {
        super(reason);
    }
}
