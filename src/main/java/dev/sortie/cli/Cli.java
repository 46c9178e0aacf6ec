package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;

/** Runs the command that the arguments name. To add one, write a {@link Subcommand} and list it below. */
@CommandLine.Command(
        name = "sortie",
        description = "Without a command, starts the service. Its settings are given as --name=value.")
public final class Cli {
    /** The exit code for arguments or files that cannot be used. */
    static final int UNUSABLE = 2;

    private static final List<Class<?>> COMMANDS = List.of(
            Validate.class,
            Simulate.class,
            RunTests.class,
            Explore.class,
            Monitor.class,
            RunRobot.class,
            CheckRobot.class,
            Backup.class,
            MarkRestored.class);

    private static final Set<String> READ_TREES = Set.of("validate", "simulate", "test");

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
            if (READ_TREES.contains(args[0])) {
                new Thread(Cli::loadTheEngine, "preload").start();
            }
            System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
        }
    }

    /** Most of a short command's time goes into loading classes. Another core can do that while this one reads the input. */
    private static void loadTheEngine() {
        String tree =
                "<root BTCPP_format='4'><BehaviorTree ID='A'><Sequence><Script code='n := 1'/><Go to='{n}'/></Sequence></BehaviorTree>"
                        + "<TreeNodesModel><Action ID='Go'><input_port name='to' type='int'/></Action></TreeNodesModel></root>";
        new CatalogOptions().programs().check(Sources.of(tree), Target.VALIDATION);
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        // Reading a command's options takes time, so the others are left out once one is named.
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> args.length > 0
                        && type.getAnnotation(CommandLine.Command.class).name().equals(args[0]))
                .toList();
        CommandLine sortie = new CommandLine(new Cli());
        (named.isEmpty() ? COMMANDS : named).forEach(sortie::addSubcommand);
        return sortie.setOut(out)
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
