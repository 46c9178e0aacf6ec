package dev.sortie.cli;

import dev.sortie.adapter.grpc.GrpcAdapter;
import dev.sortie.adapter.grpc.GrpcSettings;
import dev.sortie.adapter.http.HttpAdapter;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robotcheck.Finding;
import dev.sortie.robotcheck.RobotCheck;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "check-robot",
        sortOptions = false,
        description = "Checks a robot against the protocol, rule by rule. Exits with 1 if it breaks one.")
final class CheckRobot extends Subcommand implements Callable<Integer> {
    @CommandLine.Parameters(paramLabel = "URL", description = "http://, https://, grpc:// or grpcs://")
    String url = "";

    @Option(
            names = "--action",
            paramLabel = "TYPE",
            description = "An action that is safe to start and cancel several times, and lasts 15 s or more."
                    + " The robot will really do it. Without this, nothing is started.")
    @Nullable
    String action;

    @Option(names = "--input", paramLabel = "PORT=VALUE", description = "An input of the action: JSON, or else text.")
    Map<String, String> inputs = new LinkedHashMap<>();

    @Option(names = "--id", description = "The robot's id, which a gRPC call names. Default: ${DEFAULT-VALUE}.")
    String id = "robot";

    @Option(
            names = "--epoch",
            description = "A robot that Sortie has driven since it started refuses the default, ${DEFAULT-VALUE}.")
    long epoch = 1;

    @Option(
            names = "--patience-ms",
            paramLabel = "MS",
            description = "How long the robot may take to stop. Default: ${DEFAULT-VALUE}.")
    long patienceMillis = 30_000;

    @CommandLine.Mixin
    CredentialOptions credentials = new CredentialOptions();

    @Override
    public Integer call() {
        LoggingSystem.get(getClass().getClassLoader()).setLogLevel(null, LogLevel.ERROR);
        RobotAdapter adapter = url.toLowerCase(Locale.ROOT).startsWith("http")
                ? new HttpAdapter()
                : new GrpcAdapter(GrpcSettings.NO_LISTENER);
        RobotSpec robot;
        try {
            robot = credentials.robot(id, adapter.name(), url);
            adapter.check(robot);
        } catch (IllegalArgumentException e) {
            throw new UnusableInput(String.valueOf(e.getMessage()));
        }
        Map<String, Object> values = new LinkedHashMap<>();
        inputs.forEach((port, text) -> values.put(port, value(text)));
        RobotCheck check =
                new RobotCheck(adapter, robot, new RobotCheck.Plan(epoch, action, values, patienceMillis), this::print);
        Runtime.getRuntime().addShutdownHook(new Thread(check::stopEverything));
        return check.run() ? 0 : 1;
    }

    private void print(Finding finding) {
        print(finding.result() + "  " + finding.rule() + (finding.detail().isEmpty() ? "" : ": " + finding.detail()));
    }

    private static Object value(String text) {
        try {
            return Values.forJson(Values.parseJson(text));
        } catch (ScriptException e) {
            return text;
        }
    }
}
