package dev.sortie.robot;

import org.apache.commons.lang3.StringUtils;

/** A robot's answer to one command. */
public record Answer(Kind kind, String message) {
    public static final Answer ACCEPTED = new Answer(Kind.ACCEPTED, "");
    public static final Answer UNKNOWN = new Answer(Kind.UNKNOWN, "");

    public enum Kind {
        /** The robot has the action, or has taken note of the cancel. Only a report says that an action ended. */
        ACCEPTED,
        /** The robot will not do it. */
        REFUSED,
        /** The command is no longer on its way, and may be sent again. */
        RETRY,
        /** To a cancel: the robot does not know the action. That never ends one that it had accepted. */
        UNKNOWN,
        /** Something on the way answered in the robot's place. The command may have arrived, or may yet. */
        IN_DOUBT
    }

    public Answer {
        message = StringUtils.abbreviate(message, Report.MAX_MESSAGE_LENGTH);
    }

    public static Answer refused(String reason) {
        return new Answer(Kind.REFUSED, reason);
    }

    public static Answer retry(String reason) {
        return new Answer(Kind.RETRY, reason);
    }

    public static Answer inDoubt(String reason) {
        return new Answer(Kind.IN_DOUBT, reason);
    }
}
