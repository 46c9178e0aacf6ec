package dev.sortie.request;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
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

    /** A tree of the library, in place of files. */
    default @Nullable String treeName() {
        return null;
    }

    default @Nullable Integer treeVersion() {
        return null;
    }
}
