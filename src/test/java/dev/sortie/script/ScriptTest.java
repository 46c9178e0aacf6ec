package dev.sortie.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.TestRun;
import dev.sortie.engine.TickError;
import dev.sortie.engine.TreeState;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ScriptTest {
    private static final String ENTRIES = """
            {'n': 3, 'mode': 'go', 'digits': '7', 'level': 'HIGH', 'id': 9007199254740993, 'next': 9007199254740992,
             'order': {'bay': 4, 'stops': ['a', 'b'], 'id': 9007199254740993}, 'same': ['a', 'b']}""";

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            1 + 2 * 3 - 4 / 8                  => 6.5
            0x1F & 6 | 1                       => 7
            ~0 + -n                            => -4
            0 < n < 3                          => false
            0.1 + 0.2 == 0.3                   => true
            digits * 2                         => 14
            digits + '1'                       => "71"
            digits == 7.0                      => true
            mode .. n .. 0.5 .. true           => "go30.5true"
            'b' > 'a' ? "yes" : "no"           => "yes"
            false && missing                   => false
            HIGH + 1                           => 4
            level == HIGH                      => true
            order.bay + 1                      => 5
            order.stops.1                      => "b"
            order.stops == same                => true
            order.stops .. ''                  => "[\\"a\\",\\"b\\"]"
            @n                                 => 3
            id                                 => 9007199254740993
            -9007199254740993                  => -9007199254740993
            id == next                         => false
            next < id <= order.id              => true
            id == 9007199254740993             => true
            id != '9007199254740992'           => true
            'id ' .. order.id                  => "id 9007199254740993"
            1 / 0 > 5                          => true
            """)
    void evaluates(String expression, String json) {
        TestRun run = script("r := " + expression);
        run.tick();
        assertThat(JsonMapper.shared().writeValueAsString(run.state.blackboard().get("r")))
                .isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            r := missing       => the entry 'missing' is not set
            r := order.none    => the entry 'order.none' is not set
            r := order.stops.2 => the entry 'order.stops.2' is not set
            r := robot.heat    => the robot reports no telemetry 'heat'
            r = 1              => create it with :=
            r := 1 / 0         => the value for 'r' is infinite
            r := 0 / 0         => 0 / 0 has no value
            r := mode * 2      => '*' needs a number, not 'go'
            r := 2 - order     => '-' needs a number, not an object
            r := 1.5 & 1       => '&' needs a whole number, not 1.5
            r := mode < 1      => '<' cannot compare 'go' with 1
            r := !mode         => 'go' is neither true nor false
            n = '5 m'          => holds a number and cannot take the text '5 m'
            mode = 1           => holds the text 'go' and cannot take 1
            """)
    void anErrorInATickNamesItsCause(String source, String cause) {
        assertThatThrownBy(script(source)::tick).isInstanceOf(TickError.class).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            ``              => expected a value but found the end at character 1
            a +             => expected a value but found the end at character 4
            (a              => expected ')'
            a ? 1           => expected ':'
            a := 'open      => no closing ' for the text that starts at character 6
            a := 1x         => '1x' is not a number
            a := 1e999      => '1e999' is not a number
            {a} > 1         => scripts name entries without braces
            1 := 2          => only an entry can stand left of ':='
            HIGH := 2       => is a constant and cannot be written
            robot.heat := 2 => is telemetry and cannot be written
            order.bay := 2  => is a field and cannot be written
            """)
    void aSyntaxErrorNamesItsPlace(String source, String cause) {
        assertThatThrownBy(() -> Script.parse(source, Map.of("HIGH", 3.0)))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void lengthAndNestingAreBounded() {
        for (String source : List.of(
                "(".repeat(60_000),
                "!".repeat(60_000) + "a",
                "a" + "+a".repeat(30_000),
                "a?".repeat(30_000),
                "a:=".repeat(20_000))) {
            assertThatThrownBy(() -> Script.parse(source, Map.of()))
                    .isInstanceOf(ScriptException.class)
                    .hasMessageContaining("nests deeper");
        }
        assertThatThrownBy(() -> Script.parse("a;".repeat(40_000), Map.of())).hasMessageContaining("longer than");
    }

    @Test
    void textThatDoublesForEverEndsInAnError() {
        TestRun run = script("mode += mode");
        assertThatThrownBy(() -> IntStream.range(0, 40).forEach(unused -> run.tick()))
                .hasMessageContaining("limit of 4 MiB");
    }

    @Test
    void largeValuesCannotBeJoinedOrCopiedWithoutBound() {
        String large = "mode += mode;".repeat(20);
        assertThatThrownBy(script(large + "r := mode .. '';".repeat(10))::tick)
                .hasMessageContaining("16 MiB of text in one tick");
        String copies =
                IntStream.range(0, 10).mapToObj(i -> "c" + i + " := mode;").collect(Collectors.joining());
        assertThatThrownBy(script(large + copies)::tick).hasMessageContaining("blackboard would grow past");
    }

    @Test
    void aDamagedScriptRunsOrGivesAScriptException() {
        RandomGenerator random = new SplittableRandom(7);
        String whole =
                "r := (n * 0x1F - order.bay / 2.5e1) > -id ? mode .. 'x' : !(digits == \"7\" && ~n | 1 <= @n); n += order.stops.0";
        String letters = whole + "{}\\\0é\uD83D\t";
        TestRun run = new TestRun("<Script code='{code}'/>");
        int ran = 0;
        for (int i = 0; i < 20_000; i++) {
            StringBuilder damaged = new StringBuilder(whole.substring(0, random.nextInt(40, whole.length())));
            for (int edits = random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(damaged.length());
                damaged.replace(
                        at,
                        at + random.nextInt(4),
                        random.nextBoolean() ? "" : "" + letters.charAt(random.nextInt(letters.length())));
            }
            run.state = new TreeState(run.program, run.commands, true);
            run.write(ENTRIES).state.write(Map.of("code", damaged.toString()));
            try {
                run.tick();
                ran++;
            } catch (TickError e) {
                assertThat(e.getCause()).as("%s", damaged).isInstanceOf(ScriptException.class);
            }
        }
        assertThat(ran).isBetween(200, 19_000);
    }

    private static TestRun script(String source) {
        return new TestRun("<Script code=\"" + StringEscapeUtils.escapeXml10(source) + "\"/>").write(ENTRIES);
    }
}
