package dev.sortie.simrobot;

import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import dev.sortie.simrobot.Task.Result;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The leaves of the simulated robot. It is quicker than a real one, so that examples take seconds. */
final class Skills {
    private static final double TOP_SPEED = 10;
    private static final double LONGEST_MILLIS = 1e12;
    private static final String TEXT = "std::string";

    static final List<Report.Leaf> LEAVES = List.of(
            action("DriveTo", input("goal", "", null), input("speed", "double", "10"), output("distance", "double")),
            action("Dock"),
            action("Charge", input("target", "double", "100")),
            action("PickUp", input("item", TEXT, "box")),
            action("DropOff", output("item", TEXT)),
            action("OpenDoor", input("door", TEXT, "door")),
            action("ScanArea", input("ms", "unsigned int", "200"), output("temperature", "double")),
            action("TakePhoto", output("photo", TEXT)),
            action("Announce", input("text", TEXT, null)),
            action("BlockPath", input("ms", "unsigned int", "1000")),
            action(
                    "Work",
                    input("ms", "unsigned int", "100"),
                    input("fail", "bool", "false"),
                    input("value", "", null),
                    output("result", "")),
            condition("PathClear"),
            condition("IsDocked"),
            condition("IsLoaded"));

    private final Body body;

    Skills(Body body) {
        this.body = body;
    }

    /**
     * Plans a task, and changes nothing.
     *
     * @throws IllegalArgumentException with the reason to refuse it
     */
    Task plan(String type, Map<String, Object> inputs) {
        return switch (type) {
            case "DriveTo" -> drive(inputs);
            case "Dock" -> Drive.home(body, TOP_SPEED);
            case "Charge" -> new Charge(body, number(inputs, "target", Body.FULL, 0, Body.FULL));
            case "PickUp" -> Task.lasting(300, () -> pickUp(Values.text(inputs.getOrDefault("item", "box"))));
            case "DropOff" -> Task.lasting(300, this::dropOff);
            case "OpenDoor" -> Task.lasting(200, () -> open(Values.text(inputs.getOrDefault("door", "door"))));
            case "ScanArea" ->
                Task.lasting(
                        millis(inputs, 200), () -> Result.of("temperature", Body.rounded(21 + body.position.x() / 2)));
            case "TakePhoto" -> Task.lasting(100, () -> Result.of("photo", "photo-" + ++body.photos + ".jpg"));
            case "Announce" ->
                Task.lasting(100, () -> new Result(true, Map.of(), Values.text(inputs.getOrDefault("text", ""))));
            case "BlockPath" -> blockPath(millis(inputs, 1000));
            case "Work" ->
                Task.lasting(
                        millis(inputs, 100),
                        () -> Values.number(inputs.get("fail")) == 1
                                ? Result.failed("the work failed, as asked")
                                : Result.of("result", inputs.get("value")));
            default -> throw new IllegalArgumentException("there is no action " + Values.describe(type));
        };
    }

    private Task drive(Map<String, Object> inputs) {
        Object goal = inputs.get("goal");
        if (goal == null) {
            throw new IllegalArgumentException("DriveTo needs a goal");
        }
        return Drive.to(body, Position.of(goal), number(inputs, "speed", TOP_SPEED, 0.01, TOP_SPEED));
    }

    private Result pickUp(String item) {
        body.slipped = item.startsWith("slippery") && !body.slipped;
        if (body.slipped) {
            return Result.failed("the item slipped from the gripper");
        }
        body.load = StringUtils.abbreviate(item, 100);
        return Result.DONE;
    }

    private Result dropOff() {
        String item = body.load;
        body.load = "";
        return item.isEmpty() ? Result.failed("the robot carries nothing") : Result.of("item", item);
    }

    private static Result open(String door) {
        return door.equals("bay-2") ? Result.failed("the door of bay-2 is locked") : Result.DONE;
    }

    private Task blockPath(double millis) {
        return new Task(millis) {
            private boolean placed;

            @Override
            void advance(double share) {
                body.obstacles += placed ? 0 : 1;
                placed = true;
            }

            @Override
            Result finish() {
                return Result.DONE;
            }

            @Override
            void stop() {
                body.obstacles--;
            }
        };
    }

    private static double millis(Map<String, Object> inputs, double fallback) {
        return number(inputs, "ms", fallback, 0, LONGEST_MILLIS);
    }

    private static double number(Map<String, Object> inputs, String port, double fallback, double least, double most) {
        double value = Values.number(inputs.getOrDefault(port, fallback));
        if (value >= least && value <= most) {
            return value;
        }
        throw new IllegalArgumentException(
                port + " must be a number from " + Values.text(least) + " to " + Values.text(most));
    }

    private static Report.Leaf action(String id, Report.LeafPort... ports) {
        return new Report.Leaf(id, Report.Leaf.ACTION, List.of(ports));
    }

    private static Report.Leaf condition(String id) {
        return new Report.Leaf(id, Report.Leaf.CONDITION, List.of());
    }

    private static Report.LeafPort input(String name, String type, @Nullable String fallback) {
        return new Report.LeafPort(name, "input", type, fallback);
    }

    private static Report.LeafPort output(String name, String type) {
        return new Report.LeafPort(name, "output", type, null);
    }
}
