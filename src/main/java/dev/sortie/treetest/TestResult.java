package dev.sortie.treetest;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one test went. {@code mismatch} is null if it passed, and {@code notes} are worth reading either way. */
public record TestResult(
        String file,
        int line,
        String name,
        Verdict verdict,
        @Nullable Mismatch mismatch,
        List<String> notes,
        long nanos) {
    public enum Verdict {
        PASSED,
        FAILED,
        /** The test or its file cannot be run as it is written. */
        UNUSABLE
    }

    /** Why it did not pass, beginning with the place as compilers write it. Empty if it passed. */
    public List<String> explanation() {
        return mismatch == null
                ? List.of()
                : Stream.concat(
                                Stream.of(file + ":" + mismatch.line() + ": " + mismatch.message()),
                                mismatch.details().stream())
                        .toList();
    }

    public static long count(List<TestResult> results, Verdict verdict) {
        return results.stream().filter(result -> result.verdict() == verdict).count();
    }
}
