package dev.sortie.adapter.net;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.NotSslRecordException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Describes a network failure. Viewers see the text, so it omits the robot's address, which only admins may see. */
public final class Failures {
    private Failures() {}

    public static String describe(Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        if (ExceptionUtils.indexOfType(failure, UnknownHostException.class) >= 0) {
            return "its host name is not known";
        }
        if (root instanceof ConnectTimeoutException) {
            return "connecting timed out";
        }
        if (root instanceof NotSslRecordException) {
            // The exception's own message is a hex dump of the bytes that were received.
            return "TLS failed: the other end does not speak TLS";
        }
        String message = root instanceof ClosedChannelException
                ? "the connection was closed"
                : requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return ExceptionUtils.indexOfType(failure, SSLException.class) >= 0 ? "TLS failed: " + message : message;
    }

    public static String unreadableReport(String cause) {
        return "the robot sent a report that cannot be read: " + cause;
    }
}
