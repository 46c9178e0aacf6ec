package dev.sortie.tree.xml;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Programs;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import dev.sortie.tree.library.Library;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whatever is done to a file, loading it gives a program or an error with a place. */
class DamagedFilesTest {
    private static final int ROUNDS = Integer.getInteger("damage.rounds", 1500);
    private static final Pattern TOKEN = Pattern.compile("[\\w.]+|\\s+|.", Pattern.DOTALL);
    private static final Pattern NAME = Pattern.compile("\\w+");
    private static final String OLD = """
            <?xml version="1.0" encoding="UTF-8"?>
            <root main_tree_to_execute="Main">
              <include ros_pkg="a" path="../part.xml"/>
              <!-- ////////// -->
              <BehaviorTree ID="Main"><SequenceStar>
                <SubTree ID="Part" goal="target" __shared_blackboard="false"/><SubTreePlus ID="Part" __autoremap="1"/>
                <Parallel success_threshold="1"><Near least="2"/><Part/></Parallel>
                <BlackboardCheckInt value_A="{a}" value_B="1"><SetBlackboard output_key="{b}" value="json:[1]"/></BlackboardCheckInt>
                <RecoveryNode><Near/><SpeedController><GoalUpdater input_goal="{g}"><Go/></GoalUpdater></SpeedController></RecoveryNode>
              </SequenceStar></BehaviorTree>
              <TreeNodesModel>
                <Condition ID="Near" script="robot.gap &lt; least" safety="true"><input_port name="least" type="double" default="1">m</input_port></Condition>
                <SubTree ID="Part"><input_port name="goal"/></SubTree>
              </TreeNodesModel>
            </root>""";
    private static final String PART = root(tree("Part", "<Go to='{goal}'/>"));
    private static final List<String> SPLINTERS = List.of(
            "<",
            ">",
            "/",
            "'",
            "\"",
            "&",
            "&#x110000;",
            "&#0;",
            "&#;",
            "{",
            "}",
            "{=}",
            "{@}",
            "@",
            ".",
            "=",
            "<!--",
            "-->",
            "<![CDATA[",
            "]]>",
            "<?",
            "?>",
            "<!DOCTYPE",
            "[",
            "\0",
            "\uD800",
            "-1",
            "1e999",
            "99999999999999999999",
            "json:",
            "robot.",
            "",
            " ");

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void alwaysGivesAProgramOrADiagnostic() {
        List<String> samples = ConformanceCase.all()
                .map(example -> example.request().get("tree").asString())
                .toList();
        Library library = new Library(Map.of("part", Sources.of(PART)));
        int valid = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            String text = damage(random.nextInt(3) == 0 ? OLD : pick(samples, random), random);
            try {
                byte[] bytes = text.getBytes(random.nextInt(10) == 0 ? Charset.forName("UTF-16") : UTF_8);
                Sources sent = Sources.of(random.nextBoolean() ? text : TreeText.decode(bytes, null));
                valid += verify(check(library.complete(sent)), text) ? 1 : 0;
                verify(
                        check(new Library(Map.of("damaged", sent))
                                .complete(Sources.of(root(tree("Top", "<SubTree ID='Main'/>"))))),
                        text);
            } catch (InvalidTreeException e) {
                assertThat(e.diagnostics()).extracting(Diagnostic::code).containsExactly("encoding");
            } catch (RuntimeException | StackOverflowError e) {
                throw new AssertionError("seed " + seed + ": " + text, e);
            }
        }
        assertThat(valid).as("files that the damage left valid").isBetween(ROUNDS / 20, ROUNDS * 9 / 10);
    }

    private static boolean verify(Programs.Checked checked, String text) {
        assertThat(checked.valid())
                .as(text)
                .isEqualTo(checked.diagnostics().stream()
                        .noneMatch(found -> found.severity() == Diagnostic.Severity.ERROR));
        assertThat(checked.program() != null || !checked.diagnostics().isEmpty())
                .as(text)
                .isTrue();
        for (Diagnostic found : checked.diagnostics()) {
            assertThat(found.line()).as(text).isBetween(1, (int) text.lines().count() + 1);
            assertThat(found.message())
                    .as(text)
                    .isNotBlank()
                    .doesNotContain("Exception")
                    .isNotEqualTo("null");
        }
        return checked.valid();
    }

    private static String damage(String text, SplittableRandom random) {
        List<String> tokens = new ArrayList<>(
                TOKEN.matcher(text).results().map(match -> match.group()).toList());
        for (int hits = 1 + random.nextInt(2); hits > 0 && !tokens.isEmpty(); hits--) {
            int at = random.nextInt(tokens.size());
            String old = tokens.get(at);
            String other = pick(tokens, random);
            switch (random.nextInt(12)) {
                case 0 -> tokens.subList(at, tokens.size()).clear();
                case 1 ->
                    tokens.subList(at, Math.min(tokens.size(), at + random.nextInt(30)))
                            .clear();
                case 2, 3 -> tokens.add(at, pick(SPLINTERS, random));
                case 4, 5 -> tokens.set(at, pick(SPLINTERS, random));
                case 6 -> tokens.set(at, other);
                // Renaming everywhere keeps the XML whole, so that the damage reaches the later stages.
                default ->
                    tokens.replaceAll(token ->
                            token.equals(old) && NAME.matcher(old + other).matches() ? other : token);
            }
        }
        return String.join("", tokens);
    }

    private static String pick(List<String> items, SplittableRandom random) {
        return items.get(random.nextInt(items.size()));
    }
}
