package dev.sortie.mission.action;

import dev.sortie.common.Refusal;
import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A question to an operator. It is open from the start, also through a pause, until it is answered or halted. */
final class OperatorAttempt extends Attempt {
    private static final int MAX_ANSWER_LENGTH = 10_000;

    OperatorAttempt(Spec spec) {
        super(spec);
    }

    /**
     * For a checkpoint of 0.1.0, which has no count of the questions. The nodes' counters show those that have ended.
     */
    static long countEnded(TreeState tree) {
        Program program = tree.program();
        return tree.runs() == 0
                ? 0
                : IntStream.rangeClosed(1, program.size())
                        .filter(id -> program.node(id) instanceof RemoteAction action
                                && action.target() == ActionTarget.OPERATOR)
                        .mapToObj(tree::counters)
                        .mapToLong(counts -> counts.successes() + counts.failures() + counts.halts())
                        .sum();
    }

    /**
     * The question that an answer is meant for. Throws {@link Refusal} if that is not certain.
     *
     * @param asked the open questions that have the id {@code question}, or all of them if that is null
     */
    static Attempt choose(List<Attempt> asked, @Nullable String question, long questionsAsked) {
        if (asked.size() > 1) {
            throw Refusal.conflict("Several questions are open. Name one in 'question'.");
        }
        if (asked.isEmpty()) {
            throw Refusal.conflict(
                    question == null
                            ? "The mission has no open question."
                            : "The question " + Values.describe(question) + " is not open.");
        }
        if (question == null && questionsAsked > 1) {
            throw Refusal.conflict("This is not the mission's first question, so name it in 'question': "
                    + asked.get(0).id() + ".");
        }
        return asked.get(0);
    }

    /** The result that an answer gives a question. Throws {@link Refusal} if the question does not take that answer. */
    static Report.ActionStatus result(Attempt question, String answer) {
        List<String> options = AskOperator.options(question.inputs());
        if (options.isEmpty() && answer.length() > MAX_ANSWER_LENGTH) {
            throw Refusal.invalid("The answer is longer than the limit of " + MAX_ANSWER_LENGTH + " characters.");
        }
        if (!options.isEmpty() && !options.contains(answer)) {
            throw Refusal.invalid(
                    Values.describe(answer) + " is not one of the options: " + String.join(", ", options) + ".");
        }
        return new Report.ActionStatus(
                question.id(), Report.ActionState.SUCCEEDED, null, Map.of(AskOperator.ANSWER, answer), "");
    }

    @Override
    MissionView.Phase phase() {
        return MissionView.Phase.RUNNING;
    }

    @Override
    void begin() {
        // Operators find it in the mission's view.
    }

    @Override
    void restore(Checkpoint.OpenAction stored) {
        // Its inputs are all that there is to it.
    }

    @Override
    boolean cancel() {
        return true;
    }

    @Override
    boolean stopsForPause() {
        return false;
    }
}
