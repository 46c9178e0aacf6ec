package dev.sortie.treetest;

import dev.sortie.tree.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** Finds the tree of a test: in files beside the test file, or as text inside it. */
public final class TestTrees {
    /** Reads a tree file or a folder, and then what that includes. The answer has the texts by name. */
    public interface Disk {
        /** Throws {@link IOException} with a message that names the file. */
        Map<String, String> read(Path path) throws IOException;
    }

    private final Disk disk;
    private final NeededFiles needed = new NeededFiles();
    private final Map<Path, Map<String, String>> known = new HashMap<>();

    TestTrees(Disk disk) {
        this.disk = disk;
    }

    Sources of(Path testFile, Item.Fields test) {
        Item tree = test.get("tree");
        Item files = test.get("files");
        Item mainTree = test.get("mainTree");
        Map<String, String> texts = new LinkedHashMap<>();
        if (files instanceof Item.Fields inline) {
            inline.fields().forEach((name, text) -> texts.put(name, text.asText(name)));
        } else if (files != null) {
            files.asList().forEach(file -> texts.putAll(read(testFile, file)));
        }
        if (tree == null && texts.isEmpty()) {
            throw test.bad("The test names no 'tree'. Give the path of its file, from the folder of this one.");
        }
        Sources all = new Sources(
                texts,
                tree == null ? null : addMainFile(testFile, tree, texts),
                mainTree == null ? null : mainTree.asText("mainTree"));
        return files == null || files instanceof Item.Fields ? all : needed.of(all, scriptedNames(test));
    }

    private static Set<String> scriptedNames(Item.Fields test) {
        return Stream.of("actions", "conditions")
                .flatMap(key -> test.get(key) instanceof Item.Fields leaves
                        ? leaves.fields().keySet().stream()
                        : Stream.empty())
                .collect(Collectors.toSet());
    }

    /** Returns the main file's name, or null if the tree is a folder. */
    private @Nullable String addMainFile(Path testFile, Item tree, Map<String, String> texts) {
        String given = tree.asText("tree");
        if (given.strip().startsWith("<")) {
            // With the lines before it, the tree's line numbers are those of the test file.
            String name = TestRunner.nameOf(testFile);
            texts.put(name, "\n".repeat(((Item.Scalar) tree).textLine() - 1) + given);
            return name;
        }
        if (texts.containsKey(given)) {
            return given;
        }
        Map<String, String> read = read(testFile, tree);
        texts.putAll(read);
        return Files.isDirectory(resolve(testFile, tree))
                ? null
                : read.keySet().iterator().next();
    }

    private Map<String, String> read(Path testFile, Item path) {
        Path file = resolve(testFile, path);
        try {
            Map<String, String> texts = known.get(file);
            if (texts == null) {
                texts = disk.read(file);
                known.put(file, texts);
            }
            return texts;
        } catch (IOException e) {
            throw path.bad(String.valueOf(e.getMessage()));
        }
    }

    private static Path resolve(Path testFile, Item path) {
        try {
            return testFile.resolveSibling(
                            FilenameUtils.separatorsToUnix(path.asText("files").strip()))
                    .normalize();
        } catch (InvalidPathException e) {
            throw path.bad("This is no path: " + e.getReason() + ".");
        }
    }
}
