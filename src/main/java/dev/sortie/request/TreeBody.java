package dev.sortie.request;

import static java.util.Objects.requireNonNull;

import dev.sortie.tree.Sources;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields by which a JSON request gives its tree. */
public interface TreeBody {
    /** The tick period of a mission or simulation whose request gives none. */
    int DEFAULT_PERIOD_MS = 10;

    @Schema(description = "The tree file's XML.")
    @Nullable
    String tree();

    @Schema(description = "Further files of the project, by their paths.")
    @Nullable
    Map<String, String> files();

    @Schema(description = "The ID of the tree to run, if not the one that the file names.")
    @Nullable
    String mainTree();

    /** The fields of a request that sends these files. */
    static Map<String, Object> fieldsOf(Sources sources) {
        Map<String, Object> fields = new LinkedHashMap<>();
        String main = sources.mainFile();
        if (main != null) {
            fields.put("tree", requireNonNull(sources.files().get(main)));
        }
        if (!sources.files().keySet().equals(Set.of(Sources.UNNAMED)) || main == null) {
            fields.put("files", sources.files());
        }
        if (sources.mainTree() != null) {
            fields.put("mainTree", sources.mainTree());
        }
        return fields;
    }

    /** A tree of the library, in place of files. */
    default @Nullable String treeName() {
        return null;
    }

    default @Nullable Integer treeVersion() {
        return null;
    }
}
