package dev.sortie.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.robot.Report;
import dev.sortie.robot.Report.LeafPort;
import dev.sortie.testing.Heard;
import io.netty.buffer.Unpooled;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventReaderTest {
    private final Heard heard = new Heard();
    private final EventReader reader = new EventReader(heard);

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void readsAnyLineEndsHoweverTheStreamIsCut(String end) throws InterruptedException {
        String stream =
                "\uFEFFdata:\n\n: hello\nid: 4\nevent: report\ndata: {\"telemetry\":\ndata:{\"hall\": \"Süd\"}}\n\ndata: {}\n\n";
        for (byte next : stream.replace("\n", end).getBytes(UTF_8)) {
            reader.read(Unpooled.wrappedBuffer(new byte[] {next}));
        }

        assertThat(heard.nextReport().telemetry()).isEqualTo(Map.of("hall", "Süd"));
        assertThat(heard.nextReport()).isEqualTo(Report.EMPTY);
    }

    @Test
    void aLongReportKeepsItsCharacters() throws InterruptedException {
        String text = "Süd\u8def".repeat(50_000);

        assertThat(read("{\"telemetry\": {\"hall\": \"" + text + "\"}}").telemetry())
                .isEqualTo(Map.of("hall", text));
    }

    @Test
    void takesNullsUnknownFieldsAndMissingReadings() throws InterruptedException {
        Report report = read("""
                {"nodes": null, "bootId": 17, "firmware": {"v": 2}, \
                "telemetry": {"range": NaN, "scan": [1.5, Infinity], "tag": 18446744073709551615}, \
                "actions": [{"id": "a", "state": "cancelled", "progress": null, "outputs": null, "message": null, "x": 1}]}""");

        assertThat(report.bootId()).isEqualTo("17");
        assertThat(report.telemetry())
                .containsEntry("range", null)
                .containsEntry("scan", Arrays.asList(1.5, null))
                .containsEntry("tag", new BigInteger("18446744073709551615"));
        assertThat(report.actions()).containsExactly(Report.ActionStatus.of("a", Report.ActionState.CANCELED, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{"name": "bay", "direction": "input", "type": "int", "default": 3}] | input  | int | 3
            ["bay"]                                                              | ''     | ''  |
            {"bay": "int"}                                                       | ''     | int |
            {"bay": "OUTPUT"}                                                    | output | ''  |
            {"bay": {"direction": "out", "default": [1]}}                        | output | ''  | json:[1]
            {"inputs": ["bay"], "outputs": []}                                   | input  | ''  |
            """)
    void readsPortsInEachForm(String ports, String direction, String type, String fallback)
            throws InterruptedException {
        Report report = read("{\"nodes\": [{\"id\": \"Dock\", \"kind\": \"action\", \"ports\": " + ports + "}]}");

        assertThat(report.nodes().get(0).ports()).containsExactly(new LeafPort("bay", direction, type, fallback));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hello                              | it is not JSON
            {} {}                              | it is not JSON
            null                               | the report must be an object
            {"telemetry": 4}                   | telemetry must be an object
            {"actions": [{"state": "FAILED"}]} | an action has no id
            {"nodes": "Dock"}                  | nodes must be a list
            """)
    void saysWhyAReportCannotBeRead(String json, String cause) {
        assertThatThrownBy(() -> read(json)).hasMessageContaining("cannot be read: " + cause);
    }

    @Test
    void refusesWhatIsTooLongOrTooDeep() {
        assertThatThrownBy(() -> read("{\"telemetry\": {\"a\": " + "[".repeat(99) + "]".repeat(99) + "}}"))
                .hasMessageContaining("nests deeper");
        assertThatThrownBy(() -> reader.read(Unpooled.copiedBuffer(": babble\n\n".repeat(200_000), UTF_8)))
                .hasMessageContaining("longer than 1 MiB");
    }

    private Report read(String json) throws InterruptedException {
        reader.read(Unpooled.copiedBuffer("data: " + json + "\n\n", UTF_8));
        return heard.nextReport();
    }
}
