package dev.sortie.adapter.vda5050;

import java.util.concurrent.atomic.AtomicLong;

/** What is kept of one vehicle from connection to connection. Any thread may use it. */
final class VehicleProfile {
    final VehicleSettings settings;

    /** The standard has header ids count up for each topic. */
    final AtomicLong ordersSent = new AtomicLong();

    final AtomicLong instantMessagesSent = new AtomicLong();

    /** The last one stays valid, so that a vehicle does not lose its leaves when it is slow to send it again. */
    private volatile Factsheet factsheet;

    private volatile boolean hasOwnFactsheet;

    VehicleProfile(VehicleSettings settings) {
        this.settings = settings;
        factsheet = Factsheet.of(settings);
    }

    Factsheet factsheet() {
        return factsheet;
    }

    boolean hasOwnFactsheet() {
        return hasOwnFactsheet;
    }

    void setFactsheet(Factsheet sent) {
        factsheet = sent;
        hasOwnFactsheet = true;
    }
}
