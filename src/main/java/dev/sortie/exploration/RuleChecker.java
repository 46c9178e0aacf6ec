package dev.sortie.exploration;

import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Blackboard;
import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Keeps what one thread's rules need to know of the actions' past, and evaluates the rules. */
final class RuleChecker {
    // A note on success is one of these, or while the latest run goes on, twice its node's id.
    private static final long NO = 0;
    private static final long YES = 1;

    private static final int MAX_FLAGS = 14;

    /** The rules that are checked together, and the facts that they read. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Group(RuleSet.Check[] checks, int[] slots) {
        static Group of(RuleSet rules, boolean atEnd) {
            RuleSet.Check[] checks = rules.checks.stream()
                    .filter(check -> check.atEnd() == atEnd)
                    .toArray(RuleSet.Check[]::new);
            return new Group(
                    checks,
                    Stream.of(checks)
                            .flatMap(check -> check.slots().stream())
                            .distinct()
                            .mapToInt(Integer::intValue)
                            .toArray());
        }
    }

    /** Part of the state. */
    final long[] notes;

    private final RuleSet.Fact[] facts;
    private final Group always;
    private final Group atEnd;
    private final Blackboard board;

    /** By node id, the facts about its past. */
    private final RuleSet.Fact[][] remembered;

    /** What the rules for every tick read, if that is a few facts about actions and nothing else. Otherwise null. */
    private final RuleSet.Fact @Nullable [] flags;

    /** For each combination of those, whether the rules are known to hold in it. */
    private final boolean[] holdsFor;

    private String complaint = "";

    RuleChecker(Environment environment) {
        RuleSet rules = environment.rules;
        notes = new long[rules.notes()];
        facts = rules.facts.toArray(RuleSet.Fact[]::new);
        always = Group.of(rules, false);
        atEnd = Group.of(rules, true);
        board = new Blackboard(facts.length);
        RuleSet.Fact[] read =
                IntStream.of(always.slots()).mapToObj(rules.facts::get).toArray(RuleSet.Fact[]::new);
        boolean few = read.length <= MAX_FLAGS && Stream.of(read).allMatch(fact -> fact.actions().length > 0);
        flags = few ? read : null;
        holdsFor = new boolean[few ? 1 << read.length : 0];
        remembered = new RuleSet.Fact[environment.program.size() + 1][0];
        for (RuleSet.Fact fact : facts) {
            if (fact.source() != RuleSet.Source.RUNNING) {
                for (RemoteAction action : fact.actions()) {
                    remembered[action.id()] = ArrayUtils.add(remembered[action.id()], fact);
                }
            }
        }
    }

    void started(int node) {
        for (RuleSet.Fact fact : remembered[node]) {
            notes[fact.index()] = fact.source() == RuleSet.Source.STARTED ? YES : 2L * node;
        }
    }

    /** A run that was halted has not succeeded. */
    void ended(int node, boolean success) {
        for (RuleSet.Fact fact : remembered[node]) {
            if (notes[fact.index()] == 2L * node) {
                notes[fact.index()] = success ? YES : NO;
            }
        }
    }

    /**
     * The first rule that the state breaks, or null.
     *
     * @param ticked false if a cancel has ended the mission without a tick
     * @param signals the value of each
     */
    @Nullable
    String brokenRule(TreeState state, boolean ticked, boolean canceled, @Nullable Object[] signals) {
        String broken = null;
        if (ticked && flags != null) {
            int combination = 0;
            for (RuleSet.Fact flag : flags) {
                combination = combination << 1 | (isTrue(flag, state) ? 1 : 0);
            }
            broken = holdsFor[combination] ? null : evaluate(always, state, canceled, signals);
            holdsFor[combination] = broken == null;
        } else if (ticked) {
            broken = evaluate(always, state, canceled, signals);
        }
        return broken == null && state.isOver() ? evaluate(atEnd, state, canceled, signals) : broken;
    }

    private @Nullable String evaluate(Group group, TreeState state, boolean canceled, @Nullable Object[] signals) {
        board.beginTick();
        for (int slot : group.slots()) {
            gather(slot, state, canceled, signals);
        }
        for (RuleSet.Check check : group.checks()) {
            try {
                if (!check.script().test(board)) {
                    complaint = check.text() + " is false" + (check.atEnd() ? " at the end" : "");
                    return check.rule();
                }
            } catch (ScriptException e) {
                complaint = check.text() + " cannot be evaluated, as " + e.getMessage();
                return check.rule();
            }
        }
        return null;
    }

    /** What is wrong with the rule that was last found broken. */
    String complaint() {
        return complaint;
    }

    private void gather(int slot, TreeState state, boolean canceled, @Nullable Object[] signals) {
        RuleSet.Fact fact = facts[slot];
        switch (fact.source()) {
            case STARTED, RUNNING, SUCCEEDED -> set(slot, isTrue(fact, state));
            case MISSION_SUCCEEDED ->
                set(slot, state.isOver() && !canceled && state.outcome().equals("SUCCESS"));
            case MISSION_CANCELED -> set(slot, canceled);
            case TELEMETRY -> board.set(slot, Reference.follow(signals[fact.index()], fact.fields()));
            case ENTRY -> {
                if (fact.index() < 0) {
                    board.set(slot, state.read(fact.entry()));
                } else if (state.board().object(fact.index()) != null) {
                    board.set(slot, state.board().object(fact.index()));
                } else {
                    board.setNumber(slot, state.board().number(fact.index()));
                }
            }
        }
    }

    private boolean isTrue(RuleSet.Fact aboutActions, TreeState state) {
        if (aboutActions.source() != RuleSet.Source.RUNNING) {
            return notes[aboutActions.index()] == YES;
        }
        for (RemoteAction action : aboutActions.actions()) {
            if (action.awaitedRun(state) != 0) {
                return true;
            }
        }
        return false;
    }

    private void set(int slot, boolean value) {
        board.setNumber(slot, value ? 1 : 0);
    }
}
