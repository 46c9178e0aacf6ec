package dev.sortie.cli;

import picocli.CommandLine;

@CommandLine.Command(
        name = "mark-restored",
        description =
                "Marks a store that was put back from pg_dump or a snapshot. Run it before the service starts on it.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:The store is marked", "2:It is not there, or in use"})
final class MarkRestored extends Subcommand implements Runnable {
    @CommandLine.Mixin
    StoreOptions store = new StoreOptions();

    @Override
    public void run() {
        store.use(backups -> {
            backups.markRestored();
            print("The store in " + backups.place() + " is marked as restored.");
        });
    }
}
