package dev.sortie.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/** A lock on a data folder, which the operating system releases however the process ends. */
final class FolderLock implements StoreLock {
    /** Closing any channel to a file drops the process's lock on it, so a held file must not be opened again. */
    private static final Set<Path> HELD_HERE = new HashSet<>();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static FolderLock take(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve("sortie.lock");
        synchronized (HELD_HERE) {
            if (!HELD_HERE.contains(file)) {
                FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                if (channel.tryLock() != null) {
                    HELD_HERE.add(file);
                    return new FolderLock(file, channel);
                }
                channel.close();
            }
        }
        throw new FailureAnalyzedException(
                "Another Sortie process is already using the store in " + folder
                        + ". Two of them would command the same robots.",
                "Stop the other process, or set sortie.data-dir to another folder.");
    }

    @Override
    public boolean held() {
        return channel.isOpen();
    }

    @Override
    public void close() {
        synchronized (HELD_HERE) {
            if (channel.isOpen()) {
                HELD_HERE.remove(file);
            }
            try {
                channel.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
