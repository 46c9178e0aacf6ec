package dev.sortie;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.common.TransitionTable;
import dev.sortie.mission.MissionStage;
import dev.sortie.robot.session.ActionStage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** The diagrams in docs/architecture.md show exactly the tables that the code runs on. */
class StateDiagramsTest {
    private static final Pattern ARROW = Pattern.compile("(\\w+) --> (\\w+): (.+)");

    @Test
    void aMissionsStages() throws IOException {
        assertThat(diagram("## A mission's stages"))
                .containsExactlyInAnyOrderElementsOf(moves(MissionStage.TRANSITIONS));
    }

    @Test
    void anActionsStages() throws IOException {
        assertThat(diagram("## An action's stages"))
                .containsExactlyInAnyOrderElementsOf(moves(ActionStage.TRANSITIONS));
    }

    private static List<String> moves(TransitionTable<?, ?> table) {
        return table.transitions().stream()
                .map(move -> move.from() + " " + move.event() + " " + move.to())
                .toList();
    }

    private static List<String> diagram(String heading) throws IOException {
        String section = StringUtils.substringAfter(Files.readString(Path.of("docs/architecture.md")), heading);
        return ARROW.matcher(StringUtils.substringBetween(section, "```mermaid", "```"))
                .results()
                .flatMap(arrow -> Stream.of(arrow.group(3).split(", "))
                        .map(event -> arrow.group(1) + " " + event + " " + arrow.group(2)))
                .toList();
    }
}
