package dev.sortie.tree.xml;

import dev.sortie.script.Values;
import dev.sortie.tree.TreeLimits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Which of a project's files include which. */
public final class Includes {
    private static final int MAX_HINTED = 200;

    private final List<TreeFile> files;
    private final Map<String, Map<String, Element>> included = new HashMap<>();
    private final List<Element> unresolved = new ArrayList<>();

    public Includes(List<TreeFile> files, Findings findings) {
        this.files = files;
        FilePaths paths = new FilePaths(files.stream().map(TreeFile::name).toList());
        List<Element> all =
                files.stream().flatMap(file -> file.includes().stream()).toList();
        if (all.size() > TreeLimits.MAX_INCLUDES) {
            findings.error(
                    "limit",
                    all.get(TreeLimits.MAX_INCLUDES).place(),
                    "The project has more than the limit of " + TreeLimits.MAX_INCLUDES + " includes.");
            return;
        }
        for (Element include : all) {
            List<String> found = paths.find(include);
            if (found.isEmpty()) {
                unresolved.add(include);
            }
            found.forEach(file -> included.computeIfAbsent(include.file, unused -> new LinkedHashMap<>())
                    .putIfAbsent(file, include));
        }
    }

    /** The includes that name none of the files. */
    public List<Element> unresolved() {
        return unresolved;
    }

    public Set<String> of(String file) {
        return included.getOrDefault(file, Map.of()).keySet();
    }

    /** The file and all that it includes, directly or not. */
    public Set<String> reachedFrom(String file) {
        Set<String> reached = new HashSet<>(Set.of(file));
        Deque<String> pending = new ArrayDeque<>(reached);
        while (!pending.isEmpty()) {
            of(pending.pop()).stream().filter(reached::add).forEach(pending::add);
        }
        return reached;
    }

    /**
     * Reports missing files and cycles of includes: as errors in the files that {@code matters} accepts, and as
     * warnings in the others.
     */
    public void check(Predicate<String> matters, Findings findings) {
        List<String> names = files.stream().map(TreeFile::name).toList();
        for (Element include : unresolved) {
            String path = include.attribute("path");
            findings.setLenient(!matters.test(include.file));
            findings.error(
                    "include",
                    include.place(),
                    path == null
                            ? "<include> needs a path."
                            : "The included file " + Values.describe(path)
                                    + " was not found. Correct the path, or add the file to the project."
                                    + hint(include, path, names, findings));
        }
        Set<String> seen = new HashSet<>();
        names.stream().filter(seen::add).forEach(file -> refuseCycles(file, seen, matters, findings));
        findings.setLenient(false);
    }

    private static String hint(Element include, String path, List<String> files, Findings findings) {
        return findings.hint(
                FilePaths.name(path),
                files.stream()
                        .limit(MAX_HINTED)
                        .filter(file -> !file.equals(include.file))
                        .map(FilePaths::name)
                        .toList());
    }

    private void refuseCycles(String start, Set<String> seen, Predicate<String> matters, Findings findings) {
        Map<String, Iterator<Map.Entry<String, Element>>> open = new HashMap<>();
        Deque<String> path = new ArrayDeque<>(List.of(start));
        while (!path.isEmpty()) {
            Iterator<Map.Entry<String, Element>> rest = open.computeIfAbsent(
                    path.getFirst(),
                    file -> included.getOrDefault(file, Map.of()).entrySet().iterator());
            if (!rest.hasNext()) {
                open.remove(path.pop());
                continue;
            }
            Map.Entry<String, Element> next = rest.next();
            if (open.containsKey(next.getKey())) {
                findings.setLenient(!matters.test(next.getKey()));
                findings.error(
                        "cycle",
                        next.getValue().place(),
                        "Through this include, the file '" + next.getKey() + "' includes itself.");
            } else if (seen.add(next.getKey())) {
                path.push(next.getKey());
            }
        }
    }
}
