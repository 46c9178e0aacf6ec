package dev.sortie.adapter.vda5050;

import dev.sortie.common.Refusal;
import dev.sortie.robot.Answer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The answers to a connection's latest starts, so that a repeated start never reaches the vehicle. */
final class StartAnswers {
    private static final int REMEMBERED_STARTS = 64;

    private final Map<String, CompletableFuture<Answer>> byAction = new LinkedHashMap<>();

    /** Null if no start of this action is remembered. */
    @Nullable
    CompletableFuture<Answer> find(String action) {
        return byAction.get(action);
    }

    boolean isOpen(String action) {
        CompletableFuture<Answer> answer = byAction.get(action);
        return answer != null && !answer.isDone();
    }

    boolean anyOpen() {
        return byAction.values().stream().anyMatch(answer -> !answer.isDone());
    }

    /** Beyond the limit, the oldest start that has been answered is forgotten. */
    void remember(String action, CompletableFuture<Answer> answer) {
        byAction.put(action, answer);
        if (byAction.size() > REMEMBERED_STARTS) {
            byAction.keySet().stream().filter(old -> !isOpen(old)).findFirst().ifPresent(byAction::remove);
        }
    }

    void give(String action, Answer answer) {
        Optional.ofNullable(byAction.get(action)).ifPresent(asked -> asked.complete(answer));
    }

    void refuse(String action, Refusal cause) {
        give(action, Answer.refused(String.valueOf(cause.getMessage())));
    }

    /** For a start of which nothing was sent. It is forgotten, so that it may come again. */
    void putOff(String action, String reason) {
        Optional.ofNullable(byAction.remove(action)).ifPresent(asked -> asked.complete(Answer.retry(reason)));
    }
}
