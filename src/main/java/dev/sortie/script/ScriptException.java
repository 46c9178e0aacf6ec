package dev.sortie.script;

/** A script or a value that cannot be used. The message is written for the tree's author. */
public final class ScriptException extends RuntimeException {
    public ScriptException(String message) {
        super(message, null, false, false);
    }
}
