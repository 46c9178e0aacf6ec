package dev.sortie.api;

import dev.sortie.api.BatchController.BatchCommand;
import dev.sortie.api.BatchController.BatchItem;
import dev.sortie.api.BatchController.BatchRequest;
import dev.sortie.archive.Archive;
import dev.sortie.common.Refusal;
import dev.sortie.memory.HeapSize;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Wait;
import dev.sortie.store.MissionFilter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * The missions that a batch is for, newest first, each with the round in which it gets the command.
 *
 * @param moreEnded whether the filter lists older missions that have ended, which are left out
 */
record BatchSelection(List<Target> targets, boolean moreEnded) {
    /** As many as one robot can have waiting. */
    static final int MAX_MISSIONS = 10_000;

    /** A round begins when every mission of the round before has answered. */
    enum Round {
        /** Were the robot's present mission cancelled first, one of these would start and move it. */
        NEXT_IN_LINE,
        /** Were a resource's holder cancelled first, one of these would get the resource and drive into it. */
        NEXT_FOR_A_RESOURCE,
        UNFINISHED,
        ENDED
    }

    record Target(BatchItem item, Round round) {}

    /** Ended missions are listed apart and only one page of them, so that a long history cannot make a batch too large. */
    static Mono<BatchSelection> of(BatchRequest request, Searches searches, ServerWebExchange exchange) {
        MissionFilter filter = request.filter().filter();
        Set<String> ids = request.ids() == null ? null : Set.copyOf(request.ids());
        Function<Archive.Page, List<Target>> targetsOf = page -> {
            List<Target> targets = page.items().stream()
                    .filter(mission -> ids == null || ids.contains(mission.id()))
                    .map(mission -> new Target(BatchItem.of(mission, null, null), round(mission, request.command())))
                    .toList();
            RequestLimits.take(exchange, 2 * HeapSize.of(targets));
            return targets;
        };
        return page(searches, filter, false, null)
                .expand(page -> page.next() == null ? Mono.empty() : page(searches, filter, false, page.next()))
                .concatMapIterable(targetsOf, 1)
                .take(MAX_MISSIONS + 1)
                .collectList()
                .flatMap(unfinished -> {
                    if (unfinished.size() > MAX_MISSIONS) {
                        throw Refusal.invalid("The filter lists more than the limit of " + MAX_MISSIONS
                                + " unfinished missions, so nothing was done. Narrow it.");
                    }
                    return page(searches, filter, true, null).map(ended -> {
                        // One that has ended meanwhile is in both lists.
                        Map<String, Target> byId = new TreeMap<>(Comparator.reverseOrder());
                        Stream.concat(unfinished.stream(), targetsOf.apply(ended).stream())
                                .forEach(target -> byId.put(target.item().id(), target));
                        return new BatchSelection(List.copyOf(byId.values()), ended.next() != null);
                    });
                });
    }

    List<BatchItem> items() {
        return targets.stream().map(Target::item).toList();
    }

    /** The missions of each round, in the order of the rounds. */
    Collection<List<BatchItem>> rounds() {
        return targets.stream()
                .collect(Collectors.groupingBy(
                        Target::round, TreeMap::new, Collectors.mapping(Target::item, Collectors.toList())))
                .values();
    }

    /** A page of the filter's missions that have ended, or of those that have not. */
    private static Mono<Archive.Page> page(
            Searches searches, MissionFilter filter, boolean ended, @Nullable String cursor) {
        Set<String> states = Stream.of(MissionState.values())
                .filter(state -> state.isFinal() == ended)
                .map(MissionState::name)
                .filter(state -> filter.states().isEmpty() || filter.states().contains(state))
                .collect(Collectors.toSet());
        return states.isEmpty()
                ? Mono.just(new Archive.Page(List.of(), null))
                : searches.page(filter.withStates(states), cursor, Replies.MAX_PAGE);
    }

    private static Round round(MissionSummary mission, BatchCommand command) {
        if (mission.state().isFinal()) {
            return Round.ENDED;
        }
        if (command != BatchCommand.CANCEL) {
            return Round.UNFINISHED;
        }
        if (mission.state() == MissionState.QUEUED || mission.waitingFor() == Wait.PREEMPTION) {
            return Round.NEXT_IN_LINE;
        }
        return mission.waitingFor() == Wait.RESOURCE ? Round.NEXT_FOR_A_RESOURCE : Round.UNFINISHED;
    }
}
