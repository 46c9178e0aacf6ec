package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.tree.InvalidTreeException;
import java.io.PrintWriter;
import picocli.CommandLine;

/** Runs the command that the arguments name. A further one is a picocli command, added to the list below. */
@CommandLine.Command(
        name = "sortie",
        description = "Without a command, starts the service. Its settings are given as --name=value.",
        subcommands = {
            Validate.class,
            Simulate.class,
            RunTests.class,
            Explore.class,
            Monitor.class,
            RunRobot.class,
            CheckRobot.class,
            Backup.class,
            MarkRestored.class,
        })
public final class Cli {
    /** The exit code for arguments or files that cannot be used. */
    static final int UNUSABLE = 2;

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Cli() {}

    /** Runs a command and ends the process, or returns if the arguments are the service's. */
    @SuppressWarnings("SystemExitOutsideMain") // This is the first thing that main does.
    public static void exitIfNamed(String[] args) {
        if (args.length > 0 && (!args[0].startsWith("-") || args[0].equals("-h") || args[0].equals("--help"))) {
            System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
        }
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        return new CommandLine(new Cli())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((problem, command, parsed) -> {
                    if (problem instanceof InvalidTreeException invalid) {
                        invalid.diagnostics().forEach(found -> err.println(Lines.of(found)));
                        return 1;
                    }
                    if (problem instanceof UnusableInput unusable) {
                        err.println(Lines.printable(String.valueOf(problem.getMessage())));
                        unusable.advice.lines().forEach(err::println);
                        return UNUSABLE;
                    }
                    throw problem;
                })
                .execute(args);
    }
}
