package dev.sortie.robot.session;

import dev.sortie.robot.Connection;

/** What has become of the copies of one start that were sent to a robot. */
final class StartDelivery {
    /** How long after it was sent an unanswered start is still taken to be on its way. */
    private static final long DOUBT_MILLIS = Connection.DEADLINE.toMillis() + Connection.SILENCE.toMillis();

    private static final long FIRST_RETRY_MILLIS = 50;
    private static final int MAX_DOUBLINGS = 8;
    private static final int MAX_BREAKS = 4;

    private int unanswered;
    private long lastSentAt;
    private int retries;
    private boolean sentSinceBreak;
    private int breaks;
    private String lastRefusal = "it did not answer";

    void sent(long now) {
        unanswered++;
        sentSinceBreak = true;
        lastSentAt = now;
    }

    /**
     * The link broke. Returns true if it has done so after each of the last few copies, so that they seem to break it.
     */
    boolean linkBroke(long now) {
        boolean suspect = sentSinceBreak && now < lastSentAt + Connection.DEADLINE.toMillis();
        sentSinceBreak = false;
        breaks = suspect ? breaks + 1 : 0;
        return breaks >= MAX_BREAKS;
    }

    void answered() {
        sentSinceBreak = false;
        unanswered--;
    }

    /** Whether the robot may have had a copy, which it has not if each was answered with "retry". */
    boolean mayHaveArrived() {
        return unanswered > 0;
    }

    boolean mayStillArrive(long now) {
        return mayHaveArrived() && now < lastArrival();
    }

    long lastArrival() {
        return lastSentAt + DOUBT_MILLIS;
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
