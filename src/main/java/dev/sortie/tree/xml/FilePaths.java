package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.tree.Sources;
import dev.sortie.tree.TreeLimits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the file that an {@code <include>} means among a set of names. No disk is ever asked. */
public final class FilePaths {
    /** The start of the name of a file that comes from the library. */
    public static final String LIBRARY = "library:";

    private static final int MAX_NAMESAKES = 50;

    private final Map<List<String>, String> byParts = new HashMap<>();
    private final Map<String, Map<String, List<String>>> byLastPart = new HashMap<>();

    public FilePaths(Collection<String> files) {
        for (String file : files) {
            List<String> parts = parts(file);
            byParts.putIfAbsent(parts, file);
            Map<String, List<String>> namesakes =
                    byLastPart.computeIfAbsent(parts.get(0), unused -> new LinkedHashMap<>());
            if (namesakes.size() < MAX_NAMESAKES) {
                namesakes.put(file, parts);
            }
        }
    }

    public static boolean isInLibrary(String file) {
        return file.startsWith(LIBRARY);
    }

    static String name(String path) {
        return path.substring(path.replace('\\', '/').lastIndexOf('/') + 1);
    }

    /** A file's folder with its closing slash. A library entry counts as a folder. */
    public static String folder(String file) {
        String folder = file.substring(0, file.length() - name(file).length());
        return folder.isEmpty() && isInLibrary(file) ? file + "/" : folder;
    }

    /**
     * The file at the include's path, or else those whose paths have the longest ending in common with it. An exact
     * match cannot be required, because uploads lose their folders and a ROS package's folder is not known. Several
     * results mean a tie.
     */
    public List<String> find(Element include) {
        String path = requireNonNullElse(include.attribute("path"), "").strip();
        String rosPackage = include.attribute("ros_pkg");
        String from = rosPackage != null ? rosPackage + "/" : folder(include.file);
        List<String> wanted = parts(path.startsWith("/") ? path : from + path);
        String exact = byParts.get(wanted);
        // A file that was sent without a name gets a default one. An include that happens to match that name means
        // another file.
        if (exact != null && !(exact.equals(Sources.UNNAMED) && exact.equals(include.file))) {
            return List.of(exact);
        }
        List<String> best = new ArrayList<>();
        int bestScore = 0;
        for (Map.Entry<String, List<String>> file :
                byLastPart.getOrDefault(wanted.get(0), Map.of()).entrySet()) {
            int score = file.getKey().equals(include.file) ? -1 : likeness(wanted, file.getValue(), rosPackage);
            if (score > bestScore) {
                best.clear();
                bestScore = score;
            }
            if (score == bestScore) {
                best.add(file.getKey());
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
        return common + (rosPackage != null && found.contains(rosPackage) ? wanted.size() : 0);
    }

    /** A path's parts from the last to the first. A library entry's name needs no extension, so that is dropped. */
    private static List<String> parts(String path) {
        Deque<String> parts = new ArrayDeque<>();
        String bare = path.substring(
                isInLibrary(path) ? LIBRARY.length() : 0,
                path.length() - (path.endsWith(".xml") ? ".xml".length() : 0));
        for (String part : StringUtils.split(StringUtils.right(bare, TreeLimits.MAX_NAME_LENGTH), "/\\")) {
            if (part.equals("..")) {
                parts.poll();
            } else if (!part.equals(".")) {
                parts.push(part);
            }
        }
        return parts.isEmpty() ? List.of("") : List.copyOf(parts);
    }
}
