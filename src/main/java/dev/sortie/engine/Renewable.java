package dev.sortie.engine;

/** A node that has used up time or attempts, and gets them back when a failed mission is retried from within it. */
public interface Renewable {
    void renew(TreeState state);
}
