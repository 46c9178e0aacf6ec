package dev.sortie.robot.net;

import static java.util.Objects.requireNonNullElse;

import java.nio.channels.ClosedChannelException;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Words for a network failure. */
public final class Failures {
    private Failures() {}

    public static String describe(Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        String message = root instanceof ClosedChannelException
                ? "the connection was closed"
                : requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return ExceptionUtils.indexOfType(failure, SSLException.class) >= 0 ? "TLS failed: " + message : message;
    }
}
