package com.example.plugin;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** An example of an adapter. Its robots offer one action, Echo, which ends at once and gives its input back. */
final class EchoAdapter implements RobotAdapter {
    private static final Report.Leaf ECHO = new Report.Leaf(
            "Echo",
            Report.Leaf.ACTION,
            List.of(
                    new Report.LeafPort("text", "input", "string", ""),
                    new Report.LeafPort("heard", "output", "string", null)));

    @Override
    public String name() {
        return "echo";
    }

    @Override
    public Connection connect(RobotSpec robot, long epoch, Connection.Listener listener) {
        // A real adapter opens its socket here without waiting, and reports from the socket's thread.
        listener.report(new Report(List.of(ECHO), Map.of(), List.of(), null), 0);
        return new Connection() {
            @Override
            public CompletionStage<Answer> start(Start start) {
                Map<String, Object> outputs = Map.of("heard", start.inputs().getOrDefault("text", ""));
                Report.ActionStatus done =
                        new Report.ActionStatus(start.id(), Report.ActionState.SUCCEEDED, 1.0, outputs, "");
                listener.report(new Report(null, Map.of(), List.of(done), null), 0);
                return CompletableFuture.completedFuture(Answer.ACCEPTED);
            }

            @Override
            public CompletionStage<Answer> cancel(String actionId) {
                return CompletableFuture.completedFuture(Answer.UNKNOWN);
            }

            @Override
            public void heartbeat() {
                listener.report(Report.EMPTY, 0);
            }

            @Override
            public void close() {}
        };
    }
}
