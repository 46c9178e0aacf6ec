package dev.sortie.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "backup",
        description =
                "Copies the SQLite store, also while the service runs. A service that starts on the copy knows it as restored.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:The copy is on disk", "2:No copy was made"})
final class Backup extends Subcommand implements Runnable {
    @CommandLine.Parameters(paramLabel = "FILE", description = "The copy. It must not exist yet.")
    @Nullable
    Path file;

    @CommandLine.Mixin
    StoreOptions store = new StoreOptions();

    @Override
    public void run() {
        store.use(backups -> backups.copyTo(requireNonNull(file)));
        print("Wrote " + file + ". Robots' credentials in it need the encryption key, which it does not hold.");
    }
}
