package dev.sortie.api;

import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetFeed;
import dev.sortie.fleet.MissionCall;
import dev.sortie.model.EventBatch;
import dev.sortie.model.EventData;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.rendezvous.RendezvousPoints;
import dev.sortie.resource.Resources;
import dev.sortie.schedule.ScheduleChange;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Events")
class EventController {
    private static final String LAST_EVENT_ID = "Last-Event-ID";
    private static final long NONE = -1;

    private final Fleet fleet;
    private final FleetFeed feed;
    private final EventStreams streams;

    EventController(Fleet fleet, FleetFeed feed, EventStreams streams) {
        this.fleet = fleet;
        this.feed = feed;
        this.streams = streams;
    }

    @GetMapping("/missions/{id}/events")
    @Operation(
            operationId = "streamMissionEvents",
            summary =
                    "Follow a mission: snapshot, then state, nodes, action and blackboard events, up to the final state")
    @SendsEvents(
            name = "MissionEvent",
            events = {
                @SendsEvents.Event(name = "snapshot", data = MissionView.class),
                @SendsEvents.Event(name = "state", data = MissionSummary.class),
                @SendsEvents.Event(name = "nodes", data = EventData.NodeChanges.class),
                @SendsEvents.Event(name = "action", data = EventData.ActionChange.class),
                @SendsEvents.Event(name = "blackboard", data = EventData.BlackboardChange.class)
            })
    @ApiResponse(responseCode = "204", description = "The client has seen the final event.")
    Mono<Void> mission(
            @PathVariable String id,
            @RequestHeader(name = LAST_EVENT_ID, required = false) @Nullable String lastEventId,
            ServerWebExchange exchange) {
        AtomicReference<@Nullable Long> seen = position(lastEventId);
        return Replies.of(fleet.call(new MissionCall.GetMission(id))).flatMap(mission -> {
            if (seen.get() != null
                    && Objects.equals(seen.get(), mission.summary().finalEventId())) {
                exchange.getResponse().setStatusCode(HttpStatus.NO_CONTENT);
                return exchange.getResponse().setComplete();
            }
            return streams.serve(
                    exchange.getResponse(),
                    () -> fleet.call(new MissionCall.GetEvents(id, seen.get())).thenApply(batch -> {
                        batch.events().forEach(event -> seen.set(event.id()));
                        return batch;
                    }));
        });
    }

    @GetMapping("/events")
    @Operation(operationId = "streamFleetEvents", summary = "Follow the fleet: a snapshot, and then what changes")
    @SendsEvents(
            name = "FleetEvent",
            events = {
                @SendsEvents.Event(name = "snapshot", data = FleetFeed.Snapshot.class),
                @SendsEvents.Event(name = "mission", data = MissionSummary.class),
                @SendsEvents.Event(name = "robot", data = EventData.RobotChange.class),
                @SendsEvents.Event(name = "service", data = EventData.ServiceChange.class),
                @SendsEvents.Event(name = "schedule", data = ScheduleChange.class),
                @SendsEvents.Event(name = "resource", data = Resources.State.class),
                @SendsEvents.Event(name = "rendezvous", data = RendezvousPoints.Met.class)
            })
    Mono<Void> fleet(
            @RequestParam(required = false) @Nullable String robot,
            @RequestHeader(name = LAST_EVENT_ID, required = false) @Nullable String lastEventId,
            ServerWebExchange exchange) {
        AtomicReference<@Nullable Long> seen = position(lastEventId);
        EventStreams.Source source =
                () -> feed.after(seen.get(), StringUtils.trimToNull(robot)).thenApply(page -> {
                    seen.set(page.position());
                    return new EventBatch(page.events(), false);
                });
        if (seen.get() != null) {
            return streams.serve(exchange.getResponse(), source);
        }
        // The snapshot is taken before the answer begins, so that whatever a client does next comes as an event.
        CompletableFuture<EventBatch> snapshot = source.next();
        AtomicBoolean first = new AtomicBoolean(true);
        return Replies.of(snapshot)
                .flatMap(unused ->
                        streams.serve(exchange.getResponse(), () -> first.getAndSet(false) ? snapshot : source.next()));
    }

    /** What is no number counts as an id that no event has, so that the client gets a snapshot and is told of a gap. */
    private static AtomicReference<@Nullable Long> position(@Nullable String lastEventId) {
        return new AtomicReference<>(
                StringUtils.isBlank(lastEventId) ? null : NumberUtils.toLong(StringUtils.strip(lastEventId), NONE));
    }
}
