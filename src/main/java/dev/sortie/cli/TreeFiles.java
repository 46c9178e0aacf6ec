package dev.sortie.cli;

import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.TreeLimits;
import dev.sortie.tree.library.FolderIndex;
import dev.sortie.tree.xml.TreeFolders;
import dev.sortie.tree.xml.TreeText;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;

/** Reads the files and folders that a command is given, and the files that those include. */
final class TreeFiles {

    private static final int MAX_BYTES = 2 * TreeLimits.MAX_CHARACTERS;

    /** By path, in the order of the arguments. */
    final Map<String, String> texts = new LinkedHashMap<>();

    /** What was found in files that could not be turned into text. */
    final List<Diagnostic> unreadable = new ArrayList<>();

    private final Set<Path> seen = new HashSet<>();
    private final Deque<Path> included = new ArrayDeque<>();

    TreeFiles(List<Path> paths) {
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                filesIn(path, TreeFolders::hasTreeName).forEach(file -> add(file, true));
            } else {
                add(path, false);
            }
        }
        while (!included.isEmpty()) {
            add(included.pop(), false);
        }
        if (texts.isEmpty() && unreadable.isEmpty()) {
            throw new UnusableInput(paths.get(0) + ": holds no tree file");
        }
    }

    /** The texts. Throws {@link InvalidTreeException} if a file was unreadable. */
    Map<String, String> requireAll() {
        if (!unreadable.isEmpty()) {
            throw new InvalidTreeException(unreadable);
        }
        return texts;
    }

    static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new UnusableInput(file + ": is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new UnusableInput(file + ": no such file or folder");
        } catch (IOException e) {
            throw new UnusableInput(file + ": cannot be read: " + e);
        }
    }

    static List<Path> filesIn(Path folder, Predicate<String> wanted) {
        try {
            return TreeFolders.filesIn(folder, wanted);
        } catch (IOException e) {
            throw new UnusableInput(folder + ": cannot be read: " + e.getMessage());
        }
    }

    private void add(Path file, boolean mayBeForeign) {
        Path identity = file.toAbsolutePath().normalize();
        if (seen.contains(identity)) {
            return;
        }
        String name = FilenameUtils.separatorsToUnix(file.normalize().toString());
        try {
            String text = TreeText.decode(name, bytes(file), null);
            if (mayBeForeign && !TreeFolders.isTreeFile(text)) {
                return;
            }
            texts.put(name, text);
            if (text.contains("<include")) {
                FolderIndex.includes(text).forEach(path -> include(file, path));
            }
        } catch (InvalidTreeException e) {
            unreadable.addAll(e.diagnostics());
        }
        seen.add(identity);
    }

    /** A file that is not there is left to the loader, which names the include's line. */
    private void include(Path from, String path) {
        File file = new File(FilenameUtils.separatorsToUnix(path.strip()));
        file = file.isAbsolute() ? file : new File(from.toFile().getParentFile(), file.getPath());
        if (file.isFile()) {
            included.add(file.toPath().normalize());
        }
    }
}
