package dev.sortie.tree;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * One finding in a tree file.
 *
 * @param line counted from 1
 * @param node the name of the node, tree or element that it concerns
 */
public record Diagnostic(Severity severity, String code, String file, int line, String node, String message) {
    public enum Severity {
        @JsonProperty("error")
        ERROR,
        @JsonProperty("warning")
        WARNING
    }
}
