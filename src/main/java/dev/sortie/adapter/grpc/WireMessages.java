package dev.sortie.adapter.grpc;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.Report.Leaf;
import dev.sortie.robot.Report.LeafPort;
import dev.sortie.robot.Start;
import dev.sortie.robot.grpc.v1.Wire;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The protocol's messages to and from their protobuf form. The conversions that a robot needs are public. */
public final class WireMessages {
    /** Indexed by the numbers of {@code Port.Direction}. */
    private static final List<String> DIRECTIONS = List.of("", "input", "output", "inout");

    private WireMessages() {}

    static Wire.Start encode(Start start) {
        return Wire.Start.newBuilder()
                .setId(start.id())
                .setType(start.type())
                .putAllInputs(WireValues.encode(start.inputs()))
                .setMissionId(start.missionId())
                .setBootId(requireNonNullElse(start.bootId(), ""))
                .build();
    }

    public static Start decode(Wire.Start start, long epoch) {
        Map<String, Object> inputs = new LinkedHashMap<>();
        WireValues.decode(start.getInputsMap()).forEach((port, value) -> {
            if (value != null) {
                inputs.put(port, value);
            }
        });
        return new Start(
                start.getId(), start.getType(), inputs, start.getMissionId(), epoch, orNull(start.getBootId()));
    }

    public static Wire.Answer encode(Answer answer, long sequence) {
        return Wire.Answer.newBuilder()
                .setSequence(sequence)
                .setMessage(answer.message())
                .setResult(
                        switch (answer.kind()) {
                            case ACCEPTED -> Wire.Answer.Result.RESULT_ACCEPTED;
                            case REFUSED -> Wire.Answer.Result.RESULT_REFUSED;
                            case RETRY, IN_DOUBT -> Wire.Answer.Result.RESULT_RETRY;
                            case UNKNOWN -> Wire.Answer.Result.RESULT_UNKNOWN_ACTION;
                        })
                .build();
    }

    /** Null for a result that is unset or unknown. */
    static Answer.@Nullable Kind decode(Wire.Answer.Result result) {
        return switch (result) {
            case RESULT_ACCEPTED -> Answer.Kind.ACCEPTED;
            case RESULT_REFUSED -> Answer.Kind.REFUSED;
            case RESULT_RETRY -> Answer.Kind.RETRY;
            case RESULT_UNKNOWN_ACTION -> Answer.Kind.UNKNOWN;
            case RESULT_UNSPECIFIED, UNRECOGNIZED -> null;
        };
    }

    public static Wire.Report encode(Report report) {
        Wire.Report.Builder wire = Wire.Report.newBuilder()
                .putAllTelemetry(WireValues.encode(report.telemetry()))
                .setBootId(requireNonNullElse(report.bootId(), ""));
        if (report.nodes() != null) {
            report.nodes().forEach(leaf -> wire.addNodes(encode(leaf)));
        }
        report.actions().forEach(action -> wire.addActions(encode(action)));
        return wire.build();
    }

    static Report decode(Wire.Report report) {
        return new Report(
                report.getNodesCount() == 0
                        ? null
                        : report.getNodesList().stream()
                                .map(WireMessages::decode)
                                .toList(),
                WireValues.decode(report.getTelemetryMap()),
                report.getActionsCount() == 0
                        ? List.of()
                        : report.getActionsList().stream()
                                .map(WireMessages::decode)
                                .toList(),
                orNull(report.getBootId()));
    }

    private static Wire.Node encode(Leaf leaf) {
        Wire.Node.Builder node = Wire.Node.newBuilder()
                .setId(leaf.id())
                .setKind(
                        leaf.kind().equals(Leaf.CONDITION)
                                ? Wire.Node.Kind.KIND_CONDITION
                                : Wire.Node.Kind.KIND_ACTION);
        if (leaf.repeatable() != null) {
            node.setRepeatable(leaf.repeatable());
        }
        for (LeafPort port : leaf.ports()) {
            Wire.Port.Builder wire = node.addPortsBuilder()
                    .setName(port.name())
                    .setDirectionValue(DIRECTIONS.indexOf(port.direction()))
                    .setType(port.type());
            if (port.fallback() != null) {
                wire.setDefaultValue(port.fallback());
            }
        }
        return node.build();
    }

    private static Leaf decode(Wire.Node node) {
        return new Leaf(
                node.getId(),
                node.getKind() == Wire.Node.Kind.KIND_CONDITION ? Leaf.CONDITION : Leaf.ACTION,
                node.getPortsList().stream()
                        .map(port -> new LeafPort(
                                port.getName(),
                                port.getDirection() == Wire.Port.Direction.UNRECOGNIZED
                                        ? ""
                                        : DIRECTIONS.get(port.getDirectionValue()),
                                port.getType(),
                                port.hasDefaultValue() ? port.getDefaultValue() : null))
                        .toList(),
                node.hasRepeatable() ? node.getRepeatable() : null);
    }

    private static Wire.Action encode(ActionStatus status) {
        Wire.Action.Builder action = Wire.Action.newBuilder()
                .setId(status.id())
                .putAllOutputs(WireValues.encode(status.outputs()))
                .setMessage(status.message())
                .setState(
                        switch (status.state()) {
                            case RUNNING -> Wire.Action.State.STATE_RUNNING;
                            case SUCCEEDED -> Wire.Action.State.STATE_SUCCEEDED;
                            case FAILED -> Wire.Action.State.STATE_FAILED;
                            case CANCELED -> Wire.Action.State.STATE_CANCELED;
                        });
        if (status.progress() != null) {
            action.setProgress(status.progress());
        }
        return action.build();
    }

    private static ActionStatus decode(Wire.Action action) {
        if (action.getId().isEmpty()) {
            throw new IllegalArgumentException("an action has no id");
        }
        return new ActionStatus(
                action.getId(),
                switch (action.getState()) {
                    case STATE_SUCCEEDED -> ActionState.SUCCEEDED;
                    case STATE_FAILED -> ActionState.FAILED;
                    case STATE_CANCELED -> ActionState.CANCELED;
                    case STATE_RUNNING, STATE_UNSPECIFIED, UNRECOGNIZED -> ActionState.RUNNING;
                },
                action.hasProgress() ? action.getProgress() : null,
                WireValues.decode(action.getOutputsMap()),
                action.getMessage());
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
