package dev.sortie.cli;

import dev.sortie.request.JsonBody;
import dev.sortie.request.TreeBody;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Reads a file with the fields of {@code POST /simulations} or {@code POST /explorations}. */
final class ScenarioFile {

    /** Held here, since the level of a logger that nobody holds is forgotten. */
    private static final Logger VALIDATOR_LOG = Logger.getLogger("org.hibernate.validator");

    private ScenarioFile() {}

    /** Without a file, the scenario is empty. */
    static <T extends TreeBody> T read(@Nullable Path file, Class<T> type) {
        if (file == null) {
            return JsonMapper.shared().readValue("{}", type);
        }
        // Through Logback, the validator would write its version into the JSON on standard output.
        System.setProperty("org.jboss.logging.provider", "jdk");
        VALIDATOR_LOG.setLevel(Level.WARNING);
        try {
            T request = JsonBody.read(TreeFiles.bytes(file), type);
            if (request.treeName() != null) {
                throw new UnusableInput(file + ": 'treeName' needs a running service's library");
            }
            return request;
        } catch (JsonBody.Invalid e) {
            throw new UnusableInput(file + (e.line() > 0 ? ":" + e.line() : "") + ": " + e.getMessage());
        }
    }
}
