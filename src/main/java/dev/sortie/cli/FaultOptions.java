package dev.sortie.cli;

import dev.sortie.executor.Loop;
import dev.sortie.simrobot.Behavior;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.RobotObserver;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** How the simulated robot keeps time, and what goes wrong with it. */
final class FaultOptions {
    @Option(
            names = "--report-ms",
            paramLabel = "MS",
            description = "The longest time between reports. Default: ${DEFAULT-VALUE}.")
    long reportMillis = Behavior.DEFAULT.idleReportMillis();

    @Option(
            names = "--stop-after-ms",
            paramLabel = "MS",
            description = "Fails its actions after this long without a heartbeat. Default: ${DEFAULT-VALUE}.")
    int stopAfterMillis = (int) Behavior.DEFAULT.stopAfterMillis();

    @Option(names = "--delay-ms", paramLabel = "MS", description = "Fault: starts and cancels arrive this late.")
    int delayMillis;

    @Option(
            names = "--braking-ms",
            paramLabel = "MS",
            description = "Fault: a cancelled action takes this long to stop.")
    int brakingMillis;

    @Option(names = "--refuse", paramLabel = "TYPE", split = ",", description = "Fault: refuses these actions.")
    Set<String> refused = new HashSet<>();

    @Option(names = "--drop-every-ms", paramLabel = "MS", description = "Fault: loses its link after each such time.")
    int dropEveryMillis;

    @Option(
            names = "--drop-for-ms",
            paramLabel = "MS",
            description = "How long it stays lost. Default: ${DEFAULT-VALUE}.")
    int dropForMillis = 1000;

    @Option(names = "--reboot-every-ms", paramLabel = "MS", description = "Fault: restarts, and forgets its actions.")
    int rebootEveryMillis;

    LiveRobot robot(Loop loop, RobotObserver observer) {
        if (reportMillis < 1
                || stopAfterMillis < 1
                || IntStream.of(delayMillis, brakingMillis, dropEveryMillis, dropForMillis, rebootEveryMillis)
                        .anyMatch(millis -> millis < 0)) {
            throw new UnusableInput("No time may be negative, and --report-ms and --stop-after-ms are at least 1.");
        }
        LiveRobot robot = new LiveRobot(
                loop, new Behavior(reportMillis, stopAfterMillis, delayMillis, brakingMillis, refused), observer);
        loop.execute(() -> {
            if (dropEveryMillis > 0) {
                dropLater(loop, robot);
            }
            if (rebootEveryMillis > 0) {
                rebootLater(loop, robot);
            }
        });
        return robot;
    }

    private void dropLater(Loop loop, LiveRobot robot) {
        loop.after(dropEveryMillis, () -> {
            robot.setReachable(false);
            loop.after(dropForMillis, () -> {
                robot.setReachable(true);
                dropLater(loop, robot);
            });
        });
    }

    private void rebootLater(Loop loop, LiveRobot robot) {
        loop.after(rebootEveryMillis, () -> {
            robot.reboot();
            rebootLater(loop, robot);
        });
    }
}
