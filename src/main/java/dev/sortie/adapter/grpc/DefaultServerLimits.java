package dev.sortie.adapter.grpc;

import com.google.protobuf.Message;
import java.util.List;

/** A gRPC server ends the stream at a message beyond its limits, often without saying why. These are the usual limits. */
final class DefaultServerLimits {
    private static final int BYTES = 4 << 20;
    private static final int NESTING = 100;

    private DefaultServerLimits() {}

    /** A sentence to add to the reason for a stream's end, or nothing if the start was within the limits. */
    static String explain(Message start) {
        if (start.getSerializedSize() > BYTES) {
            return "; the start has " + start.getSerializedSize() + " bytes, and gRPC servers take 4 MiB by default";
        }
        return nesting(start) > NESTING ? "; an input nests deeper than gRPC servers read by default" : "";
    }

    private static int nesting(Object field) {
        if (field instanceof Message message) {
            return 1 + nesting(List.copyOf(message.getAllFields().values()));
        }
        return field instanceof List<?> items
                ? items.stream().mapToInt(DefaultServerLimits::nesting).max().orElse(0)
                : 0;
    }
}
