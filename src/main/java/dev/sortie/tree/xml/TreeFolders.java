package dev.sortie.tree.xml;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Finds the tree files in a folder that an operator or a command line names. No request ever reaches the disk. */
public final class TreeFolders {
    private static final Pattern TREE_FILE = Pattern.compile("<BehaviorTree\\b|BTCPP_format|<" + TreeFile.PALETTE);

    private TreeFolders() {}

    /** The XML and project files in and below a folder, sorted, without hidden ones. */
    public static List<Path> filesIn(Path folder) throws IOException {
        return filesIn(folder, TreeFolders::hasTreeName);
    }

    public static boolean hasTreeName(String name) {
        return FilenameUtils.isExtension(name.toLowerCase(Locale.ROOT), "xml", "btproj");
    }

    /** The same for the files whose names pass a test. */
    public static List<Path> filesIn(Path folder, Predicate<String> wanted) throws IOException {
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> wanted.test(String.valueOf(file.getFileName())))
                    .filter(file -> !("/"
                                    + FilenameUtils.separatorsToUnix(
                                            folder.relativize(file).toString()))
                            .contains("/."))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** False for the other XML files that lie in a robot's workspace. */
    public static boolean isTreeFile(String text) {
        return TREE_FILE.matcher(text).find();
    }
}
