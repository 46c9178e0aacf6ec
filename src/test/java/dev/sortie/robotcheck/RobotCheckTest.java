package dev.sortie.robotcheck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.adapter.grpc.GrpcAdapter;
import dev.sortie.adapter.grpc.GrpcSettings;
import dev.sortie.adapter.http.HttpAdapter;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.simrobot.server.Listening;
import dev.sortie.testing.Behaviors;
import dev.sortie.testing.TestRobot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RobotCheckTest {
    private final TestRobot robot = new TestRobot();
    private final List<Finding> findings = new ArrayList<>();

    @AfterEach
    void close() {
        robot.close();
    }

    @Test
    void passesARobotThatKeepsEveryRuleAndStartsOnlyTheNamedAction() {
        robot.live.behave(Behaviors.stoppingAfter(1500));
        String url = robot.serveGrpc(new Listening(Listening.onLoopback().address(), "s3cret", null));

        assertThat(check(new GrpcAdapter(GrpcSettings.NO_LISTENER), url, "s3cret", "Work"))
                .isTrue();

        assertThat(findings).hasSize(16).allMatch(finding -> finding.result() == Finding.Result.PASS);
        assertThat(robot.log.lines()).containsExactly("Work STARTED", "Work CANCELED", "Work STARTED", "Work FAILED");
    }

    @Test
    void namesTheBrokenRulesAndStartsNothingUnasked() {
        robot.live.behave(Behaviors.reportingEvery(2500));

        assertThat(check(new HttpAdapter(), robot.serveHttp(), "ignored", null)).isFalse();

        assertThat(findings)
                .filteredOn(finding -> finding.result() == Finding.Result.FAIL)
                .extracting(Finding::rule)
                .containsExactly("A report comes at least once a second", "A wrong token is refused");
        assertThat(robot.log.starts()).isEmpty();
    }

    private boolean check(RobotAdapter adapter, String url, String token, String action) {
        return new RobotCheck(
                        adapter,
                        new RobotSpec("robot", adapter.name(), url, token, null, Map.of()),
                        new RobotCheck.Plan(1, action, Map.of("ms", 60_000), 10_000),
                        findings::add)
                .run();
    }
}
