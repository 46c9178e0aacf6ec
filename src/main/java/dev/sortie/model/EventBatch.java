package dev.sortie.model;

import java.util.List;

/**
 * The next events of a stream. None, if the stream is not over, means that nothing happened for a while.
 *
 * @param over whether nothing will follow
 */
public record EventBatch(List<Event> events, boolean over) {
    /** {@code data} is JSON. */
    public record Event(long id, String type, String data) {}
}
