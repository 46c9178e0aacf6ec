package dev.sortie.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Labels;
import dev.sortie.common.Refusal;
import dev.sortie.fleet.ScheduledMissions;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.Submission;
import dev.sortie.request.JsonBody;
import dev.sortie.schedule.ScheduleDefinition;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes submissions of requests, for {@code POST /missions} and for schedules alike. Every method may block. */
@Component
final class Submissions implements ScheduledMissions.MissionReader {
    private static final String SCHEDULE_LABEL = "schedule";

    private final TreeRequests trees;

    Submissions(TreeRequests trees) {
        this.trees = trees;
    }

    Submission of(TreeRequests.Sent<MissionRequest> sent, @Nullable String key, String by) {
        MissionRequest request = sent.fields();
        TreeRequests.Resolved tree = trees.resolve(sent);
        return new Submission(
                tree.sources(),
                tree.libraryTree(),
                tree.libraryTrees(),
                StringUtils.trimToNull(request.robot()),
                request.name(),
                requireNonNullElse(request.blackboard(), Map.of()),
                requireNonNullElse(request.tickPeriodMs(), MissionRequest.DEFAULT_PERIOD_MS),
                requireNonNullElse(request.priority(), 0),
                Boolean.TRUE.equals(request.preempt()),
                request.timeoutMs(),
                key == null ? null : Submission.Key.of(key, sent),
                by,
                request.options(),
                null);
    }

    @Override
    public Submission read(ScheduleDefinition schedule, String mission) {
        try {
            return ofSchedule(schedule, JsonBody.read(mission.getBytes(UTF_8), MissionRequest.class));
        } catch (JsonBody.Invalid e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        }
    }

    Submission ofSchedule(ScheduleDefinition schedule, MissionRequest request) {
        if (request.startBy() != null) {
            throw Refusal.invalid("A schedule's mission cannot have 'startBy', which is one fixed time.");
        }
        Submission submission = of(TreeRequests.sent(request), null, schedule.by());
        MissionOptions options = submission.options();
        Map<String, String> labels = new HashMap<>(options.labels());
        if (labels.put(SCHEDULE_LABEL, schedule.name()) != null) {
            throw Refusal.invalid(
                    "A schedule's mission cannot have the label 'schedule', which is set to the schedule's name.");
        }
        Labels.check("labels", labels);
        return submission.with(options.with(labels, options.pool()), null);
    }
}
