package dev.sortie.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Makes files and folders that only this user can read. */
final class PrivateFiles {
    private PrivateFiles() {}

    static Path createFolder(Path folder) throws IOException {
        return Files.createDirectories(folder, permissions(folder, "rwx------"));
    }

    static void createFile(Path file) throws IOException {
        Files.createFile(file, permissions(file, "rw-------"));
    }

    /** An empty file beside {@code file}, to fill and then {@link #publish}. The caller deletes it in any case. */
    static Path draftOf(Path file) throws IOException {
        return Files.createTempFile(createFolder(folderOf(file)), ".sortie-", ".part", permissions(file, "rw-------"));
    }

    /** Gives a draft its name, durably. Throws {@link FileAlreadyExistsException} rather than replace a file. */
    static void publish(Path draft, Path file) throws IOException {
        sync(draft, StandardOpenOption.WRITE);
        try {
            // Unlike a move, this cannot replace a file that appears at the same moment.
            Files.createLink(file, draft);
        } catch (FileSystemException | UnsupportedOperationException takenOrNoHardLinks) {
            Files.move(draft, file);
        }
        if (isPosix(file)) {
            sync(folderOf(file), StandardOpenOption.READ);
        }
    }

    private static void sync(Path path, StandardOpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        }
    }

    private static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }

    private static FileAttribute<?>[] permissions(Path path, String permissions) {
        return isPosix(path)
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
