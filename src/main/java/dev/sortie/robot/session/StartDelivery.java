package dev.sortie.robot.session;

import dev.sortie.robot.Connection;

/** What has become of the copies of one start that were sent to a robot. */
final class StartDelivery {
    /** How long after it was sent an unanswered start is still taken to be on its way. */
    private static final long DOUBT_MILLIS = Connection.DEADLINE.toMillis() + Link.SILENCE_MILLIS;

    private static final long FIRST_RETRY_MILLIS = 50;
    private static final int MAX_DOUBLINGS = 8;

    private int unanswered;
    private long lastSentAt;
    private int retries;
    private String lastRefusal = "it did not answer";

    void sent(long now) {
        unanswered++;
        lastSentAt = now;
    }

    void answered() {
        unanswered--;
    }

    boolean mayStillArrive(long now) {
        return unanswered > 0 && now < lastSentAt + DOUBT_MILLIS;
    }

    /** Whether the answer that has just come is to the only copy, so that no other can have started the action. */
    boolean wasSentOnce() {
        return unanswered == 0 && retries == 0;
    }

    /** Counts a retry, and gives the pause before it, which doubles each time. */
    long nextRetryMillis() {
        return Math.min(ActionLedger.RESEND_MILLIS, FIRST_RETRY_MILLIS << Math.min(retries++, MAX_DOUBLINGS));
    }

    void refused(String reason) {
        lastRefusal = reason;
    }

    String lastRefusal() {
        return lastRefusal;
    }
}
