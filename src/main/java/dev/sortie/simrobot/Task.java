package dev.sortie.simrobot;

import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a skill. Its length is known when it begins. */
abstract class Task {
    final long millis;

    Task(double millis) {
        this.millis = (long) Math.ceil(millis);
    }

    /** How a task that ran its full length ended. */
    record Result(boolean success, Map<String, @Nullable Object> outputs, String message) {
        static final Result DONE = new Result(true, Map.of(), "");

        static Result of(String port, @Nullable Object value) {
            return new Result(true, Collections.singletonMap(port, value), "");
        }

        static Result failed(String message) {
            return new Result(false, Map.of(), message);
        }
    }

    /** A task that changes nothing until its end. */
    static Task lasting(double millis, Supplier<Result> result) {
        return new Task(millis) {
            @Override
            Result finish() {
                return result.get();
            }
        };
    }

    /** Of the tasks that need the wheels, only one runs at a time. */
    boolean needsWheels() {
        return false;
    }

    /** Brings the body to where it is after {@code share} of the task. */
    void advance(double share) {}

    abstract Result finish();

    /** Called last, however the task ended. */
    void stop() {}
}
