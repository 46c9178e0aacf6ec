package dev.sortie.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "mark-restored",
        description =
                "Marks a store that was put back from pg_dump or a snapshot. Run it before the service starts on it.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:The store is marked", "2:It is not there, or in use"})
final class MarkRestored implements Runnable {
    @CommandLine.Mixin
    StoreOptions store = new StoreOptions();

    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec spec;

    @Override
    public void run() {
        store.use(backups -> {
            backups.markRestored();
            requireNonNull(spec)
                    .commandLine()
                    .getOut()
                    .println("The store in " + backups.place() + " is marked as restored.");
        });
    }
}
