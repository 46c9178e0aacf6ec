package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.script.Values;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs its child once resources are granted. Asking for them is an action, whose result it keeps for as long as it has
 * the grant. When the child stops, the grant is only marked as ending: {@link Grants} ends it once the robot stands
 * still and the clean-ups inside are over.
 */
public final class WithResource extends RemoteAction {
    public static final String NAME = "name";
    public static final String ON_ABORT = "on_abort";
    public static final String RELEASE = "release";

    // What is known of the robot's place. The numbers are stored.
    private static final int UNMOVED = 0;
    private static final int INSIDE = 1;
    private static final int OUTSIDE = 2;
    /** A clean-up has failed, and no later one makes up for that. */
    private static final int UNKNOWN = 3;

    // How far it has got with its grant. The numbers are stored.
    private static final int UNENTERED = 0;
    private static final int ENTERED = 1;
    private static final int ENDING = 2;

    private final Node child;
    private final Input resources;
    private final boolean releasesOnAbort;
    private final int place;
    private final int phase;
    private final int asked;

    public WithResource(NodeContext context) {
        super(context);
        child = children[0];
        resources = context.input(NAME);
        releasesOnAbort = RELEASE.equals(context.input(ON_ABORT).literal());
        place = context.word("place");
        phase = context.word("grant");
        asked = context.cell("asked");
    }

    /** The resources that a start with these inputs asks for. */
    public static List<String> names(Map<String, Object> inputs) {
        return names(inputs.get(NAME));
    }

    /** The resources that a tree names without the help of an entry. */
    public static Set<String> literalNames(Program program) {
        return program.interruptible == null
                ? Set.of()
                : program.interruptible.grants().nodes().stream()
                        .flatMap(node -> names(node.resources.literal()).stream())
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The resources that it last asked for. Its entry may have been written since. */
    List<String> askedNames(TreeState state) {
        return names(state.cell(asked));
    }

    /** The resources that its port names now. */
    List<String> currentNames(TreeState state) {
        return names(resources.valueOrNull(state));
    }

    private static List<String> names(@Nullable Object value) {
        Stream<?> names = value instanceof List<?> list ? list.stream() : Stream.ofNullable(value);
        return names.flatMap(name -> Stream.of(Values.text(Values.of(name)).split(";", 0)))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    @Override
    public ActionTarget target() {
        return ActionTarget.RESOURCE;
    }

    /** Whether it has its grant, and its child has not stopped. */
    public boolean holds(TreeState state) {
        return hasSucceeded(state) && !isEnding(state);
    }

    @Override
    protected int onStart(TreeState state) {
        return isEnding(state) ? RUNNING : super.onStart(state);
    }

    @Override
    protected int onRunning(TreeState state) {
        return isEnding(state) ? RUNNING : super.onRunning(state);
    }

    /** In a retry the robot may stand in what was granted before, and go on into what the entry names now. */
    @Override
    protected @Nullable String readInputs(TreeState state, @Nullable Object[] values) {
        String refusal = super.readInputs(state, values);
        List<String> earlier = child.status(state) == RUNNING ? askedNames(state) : List.of();
        String all = Stream.concat(earlier.stream(), currentNames(state).stream())
                .distinct()
                .collect(Collectors.joining(";"));
        state.setCell(asked, all);
        if (earlier.isEmpty()) {
            return refusal;
        }
        Map<String, Object> inputs = inputs(values);
        inputs.put(NAME, all);
        replaceInputs(values, inputs);
        return null;
    }

    @Override
    int result(TreeState state) {
        if (!hasSucceeded(state)) {
            int refused = super.result(state);
            if (refused != RUNNING) {
                dropChild(state);
            }
            return refused;
        }
        state.set(phase, ENTERED);
        int result = child.execute(state);
        if (result != RUNNING) {
            child.reset(state);
            state.set(phase, ENDING);
            if (result == SUCCESS && state.get(place) != UNMOVED) {
                state.set(place, OUTSIDE);
            }
        }
        return result;
    }

    @Override
    protected void onHalted(TreeState state) {
        if (state.get(phase) == ENTERED) {
            state.set(phase, ENDING);
            child.reset(state);
        } else if (!isEnding(state)) {
            if (hasSucceeded(state)) {
                state.commands.release(this, currentRun(state), GrantEnd.UNUSED);
            }
            super.onHalted(state);
            dropChild(state);
        }
    }

    /** A retry is another mission, which has to ask for the resources again before its child goes on. */
    @Override
    void startAfresh(TreeState state) {
        state.set(place, isEnding(state) ? UNMOVED : state.get(place));
        state.set(phase, UNENTERED);
        forget(state);
    }

    boolean isEnding(TreeState state) {
        return state.get(phase) == ENDING;
    }

    /** A robot's action has started inside. */
    void moved(TreeState state) {
        state.set(place, state.get(place) == UNKNOWN ? UNKNOWN : INSIDE);
    }

    void cleanupFailed(TreeState state) {
        state.set(place, state.get(place) == UNMOVED ? UNMOVED : UNKNOWN);
    }

    void cleanupSucceeded(TreeState state) {
        Program program = state.program();
        boolean drivesOn = IntStream.range(id + 1, id + program.definition(id).size())
                .anyMatch(below -> program.node(below) instanceof RemoteAction action
                        && action.target() == ActionTarget.ROBOT
                        && action.currentRun(state) != 0);
        if (state.get(place) == INSIDE && !drivesOn) {
            state.set(place, OUTSIDE);
        }
    }

    void end(TreeState state) {
        long known = state.get(place);
        long run = currentRun(state);
        startAfresh(state);
        state.setCell(asked, null);
        GrantEnd left = known == OUTSIDE || releasesOnAbort ? GrantEnd.VACATED : GrantEnd.KEPT;
        state.commands.release(this, run, known == UNMOVED ? GrantEnd.UNUSED : left);
    }

    /** In a retry the child is under way before the grant comes. */
    private void dropChild(TreeState state) {
        child.reset(state);
        state.set(place, UNMOVED);
        state.setCell(asked, null);
    }
}
