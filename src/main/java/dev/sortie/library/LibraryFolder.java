package dev.sortie.library;

import dev.sortie.common.Refusal;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.TreeFolders;
import dev.sortie.tree.xml.TreeText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the tree files and palettes of a folder into the library, each under its file's name. */
public final class LibraryFolder {
    private static final Logger LOG = LoggerFactory.getLogger(LibraryFolder.class);

    private LibraryFolder() {}

    private record FoundFile(Path file, Sources sources) {}

    /**
     * Of two folders' files with one name, the later counts. A file that is refused is logged and left out, so that it
     * cannot keep running missions from being recovered.
     */
    public static void load(List<Path> folders, TreeLibrary library) throws IOException {
        Map<String, FoundFile> found = new LinkedHashMap<>();
        for (Path folder : folders) {
            read(folder, found);
        }
        found.forEach((name, tree) -> {
            try {
                library.putFile(name, tree.sources());
            } catch (InvalidTreeException | Refusal e) {
                leaveOut(tree.file(), e);
            }
        });
    }

    private static void read(Path folder, Map<String, FoundFile> found) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException("sortie.library-dirs: " + folder + " is not a folder");
        }
        List<Path> files = TreeFolders.filesIn(folder);
        Map<String, Long> uses =
                files.stream().collect(Collectors.groupingBy(LibraryFolder::stem, Collectors.counting()));
        for (Path file : files) {
            String path = FilenameUtils.separatorsToUnix(folder.relativize(file).toString());
            String name = uses.getOrDefault(stem(file), 0L) == 1 ? stem(file) : path.replace('/', '.');
            try {
                String text = TreeText.decode(path, Files.readAllBytes(file), null);
                if (TreeFolders.isTreeFile(text)) {
                    found.put(name, new FoundFile(file, new Sources(Map.of(path, text), path, null)));
                }
            } catch (IOException | InvalidTreeException e) {
                leaveOut(file, e);
            }
        }
    }

    private static void leaveOut(Path file, Exception cause) {
        LOG.error("{} is not put into the library: {}", file, StringUtils.normalizeSpace(cause.getMessage()));
    }

    private static String stem(Path file) {
        return FilenameUtils.getBaseName(file.toString());
    }
}
