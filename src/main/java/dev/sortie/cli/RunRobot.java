package dev.sortie.cli;

import dev.sortie.adapter.net.RobotTokens;
import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.RobotObserver;
import dev.sortie.simrobot.server.GrpcRobotDialer;
import dev.sortie.simrobot.server.GrpcRobotServer;
import dev.sortie.simrobot.server.HttpRobotServer;
import dev.sortie.simrobot.server.Listening;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import reactor.netty.ChannelBindException;

@CommandLine.Command(
        name = "robot",
        sortOptions = false,
        description = "Runs the simulated robot as a process of its own.")
final class RunRobot extends Subcommand implements Callable<Integer> {
    private static final int MAX_ROBOTS = 100_000;

    static final class Transport {
        @Option(names = "--http", paramLabel = "PORT", description = "Serves HTTP. Port 0 takes a free one.")
        @Nullable
        Integer httpPort;

        @Option(names = "--grpc", paramLabel = "PORT", description = "Serves gRPC.")
        @Nullable
        Integer grpcPort;

        @Option(
                names = "--dial",
                paramLabel = "URL",
                description = "Dials in to Sortie at grpc://host:port. Needs a token.")
        @Nullable
        String sortie;
    }

    @CommandLine.ArgGroup(multiplicity = "1")
    Transport transport = new Transport();

    @Option(names = "--address", description = "Where to listen. Default: ${DEFAULT-VALUE}.")
    String address = "127.0.0.1";

    @Option(names = "--id", description = "The robot's id in Sortie. Default: ${DEFAULT-VALUE}.")
    String id = "robot";

    @Option(names = "--count", description = "Runs this many robots, <id>-1 and so on. Over HTTP each is at /<its id>.")
    @Nullable
    Integer count;

    @Option(names = "--quiet", description = "Does not print each start and end.")
    boolean quiet;

    @CommandLine.Mixin
    CredentialOptions credentials = new CredentialOptions();

    @CommandLine.Mixin
    FaultOptions faults = new FaultOptions();

    @Override
    public Integer call() throws InterruptedException {
        LoggingSystem.get(getClass().getClassLoader()).setLogLevel(null, LogLevel.ERROR);
        Loop loop = new Loop(Time.system());
        Map<String, LiveRobot> robots = new LinkedHashMap<>();
        ids().forEach(each -> robots.put(each, faults.robot(loop, quiet ? RobotObserver.NONE : new Printer(each))));
        LoopThread thread = new LoopThread(loop, "robots");
        try (thread) {
            print(connect(robots));
            Thread.currentThread().join();
        } catch (IllegalArgumentException | IllegalStateException | ChannelBindException e) {
            throw new UnusableInput(String.valueOf(e.getMessage()));
        }
        return 0;
    }

    private List<String> ids() {
        if (count == null) {
            return List.of(id);
        }
        if (count < 1 || count > MAX_ROBOTS) {
            throw new UnusableInput("--count must be from 1 to " + MAX_ROBOTS + ".");
        }
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> id + "-" + number)
                .toList();
    }

    private String connect(Map<String, LiveRobot> robots) {
        RobotTokens.check(credentials.token);
        String secure = credentials.tls() == null ? "" : "s";
        if (transport.httpPort != null) {
            int port = new HttpRobotServer(
                            listening(transport.httpPort), path -> robots.get(path.isEmpty() ? id : path))
                    .port();
            return "Listening on http" + secure + "://" + address + ":" + port;
        }
        if (transport.grpcPort != null) {
            int port = new GrpcRobotServer(
                            listening(transport.grpcPort), named -> robots.get(count == null ? id : named))
                    .port();
            return "Listening on grpc" + secure + "://" + address + ":" + port;
        }
        if (credentials.token == null) {
            throw new UnusableInput("A robot that dials in needs --token or ROBOT_TOKEN.");
        }
        robots.forEach(this::dial);
        return "Dialing " + transport.sortie;
    }

    private void dial(String robotId, LiveRobot robot) {
        AtomicReference<String> lastReason = new AtomicReference<>("");
        new GrpcRobotDialer(credentials.robot(robotId, "grpc", transport.sortie), robot, reason -> {
            if (!quiet && !reason.equals(lastReason.getAndSet(reason))) {
                print(robotId + " has no link: " + reason);
            }
        });
    }

    private Listening listening(int port) {
        return new Listening(new InetSocketAddress(address, port), credentials.token, credentials.tls());
    }

    private final class Printer implements RobotObserver {
        private final String robotId;

        Printer(String robotId) {
            this.robotId = robotId;
        }

        @Override
        public void started(Start start) {
            print(robotId + " " + start.id() + " " + start.type() + " STARTED " + start.inputs());
        }

        @Override
        public void ended(Start start, Report.ActionStatus status) {
            print(robotId + " " + start.id() + " " + start.type() + " " + status.state() + " " + status.message());
        }
    }
}
