package dev.sortie.tree;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the file that an {@code <include>} means among a set of names. No disk is ever asked. */
final class FilePaths {
    /** The start of the name of a file that comes from the library. */
    static final String LIBRARY = "library:";

    private final Map<String, List<String>> byLastPart = new HashMap<>();

    FilePaths(Collection<String> files) {
        for (String file : files) {
            byLastPart
                    .computeIfAbsent(parts(file).get(0), unused -> new ArrayList<>())
                    .add(file);
        }
    }

    /**
     * The files whose paths end most like the include's. Uploads lose their folders and a ROS package's is not known,
     * so the file's own name is enough. More than one is a tie.
     */
    List<String> find(Element include) {
        String path = requireNonNullElse(include.attribute("path"), "").strip().replace('\\', '/');
        String rosPackage = include.attribute("ros_pkg");
        String folder = rosPackage != null
                ? rosPackage + "/"
                : include.file.substring(0, include.file.replace('\\', '/').lastIndexOf('/') + 1);
        List<String> wanted = parts(path.startsWith("/") ? path : folder + path);
        List<String> best = new ArrayList<>();
        int bestScore = 0;
        for (String file : byLastPart.getOrDefault(wanted.get(0), List.of())) {
            int score = file.equals(include.file) ? -1 : likeness(wanted, parts(file), rosPackage);
            if (score > bestScore) {
                best.clear();
                bestScore = score;
            }
            if (score == bestScore) {
                best.add(file);
            }
        }
        return best;
    }

    private static int likeness(List<String> wanted, List<String> found, @Nullable String rosPackage) {
        int common = 0;
        while (common < Math.min(wanted.size(), found.size())
                && wanted.get(common).equals(found.get(common))) {
            common++;
        }
        return 2 * common + (wanted.equals(found) || (rosPackage != null && found.contains(rosPackage)) ? 1 : 0);
    }

    /** A path's parts from the last to the first. A library entry's name needs no extension, so that is dropped. */
    private static List<String> parts(String path) {
        Deque<String> parts = new ArrayDeque<>();
        String bare = path.substring(
                path.startsWith(LIBRARY) ? LIBRARY.length() : 0, path.length() - (path.endsWith(".xml") ? 4 : 0));
        for (String part : StringUtils.split(bare, "/\\")) {
            if (part.equals("..")) {
                parts.poll();
            } else if (!part.equals(".")) {
                parts.push(part);
            }
        }
        return parts.isEmpty() ? List.of("") : List.copyOf(parts);
    }
}
