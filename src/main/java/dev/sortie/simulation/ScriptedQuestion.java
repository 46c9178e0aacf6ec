package dev.sortie.simulation;

import dev.sortie.common.Refusal;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import java.util.Collection;
import java.util.Map;

/** Makes a scripted {@link AskOperator} end as it would in a mission: with one of its options, or by its timeout. */
public final class ScriptedQuestion {
    static final Scenario.ActionRun UNANSWERED = new Scenario.ActionRun(TreeState.NEVER, true, Map.of(), "", 0);

    private ScriptedQuestion() {}

    /** Throws {@link Refusal} unless the answer is among the options, or there are none. */
    public static void checkAnswer(Object answer, Collection<String> options) {
        if (!options.isEmpty() && !options.contains(Values.text(answer))) {
            throw Refusal.invalid("The answer " + Values.describe(answer) + " is not one of the options: "
                    + Spelling.list(options) + ".");
        }
    }

    /** Throws {@link Refusal} if no mission can go that way. {@code key} is what the script stands under. */
    static Scenario.ActionRun of(Scenario.ActionRun script, Map<String, Object> inputs, String key) {
        if (!script.succeeds()) {
            if (Values.number(inputs.getOrDefault("timeout_ms", 0)) == 0) {
                throw Refusal.invalid(
                        Values.describe(key) + " is scripted to fail, but a question fails only by its timeout_ms,"
                                + " and this one has none.");
            }
            return UNANSWERED;
        }
        Object answer = script.outputs().get(AskOperator.ANSWER);
        if (answer != null) {
            checkAnswer(answer, AskOperator.options(inputs));
        }
        return script;
    }
}
