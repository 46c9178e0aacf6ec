package dev.sortie.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.adapter.net.ReportValues;
import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import org.apache.commons.lang3.StringUtils;

/** Reads reports from a stream of server-sent events, however it is cut into parts. */
final class EventReader {
    private static final String DATA = "data:";

    private final Connection.Listener listener;
    private ByteArrayOutputStream line = new ByteArrayOutputStream();
    private StringBuilder data = new StringBuilder();
    private int bytesSinceReport;
    private boolean afterReturn;
    private boolean reported;

    EventReader(Connection.Listener listener) {
        this.listener = listener;
    }

    /** Throws {@link IllegalArgumentException} for a stream that cannot be read. */
    void read(ByteBuf part) {
        byte[] bytes = ByteBufUtil.getBytes(part);
        int from = 0;
        for (int i = 0; i < bytes.length; i++) {
            // Comment lines count toward the limit too, so that a robot cannot flood the stream with them.
            if (++bytesSinceReport > Connection.MAX_REPORT_BYTES) {
                throw new IllegalArgumentException(
                        ReportValues.unreadable("it is longer than " + (Connection.MAX_REPORT_BYTES >> 20) + " MiB"));
            }
            if (bytes[i] == '\r' || bytes[i] == '\n') {
                line.write(bytes, from, i - from);
                from = i + 1;
                if (bytes[i] == '\r' || !afterReturn) {
                    endLine();
                }
            }
            afterReturn = bytes[i] == '\r';
        }
        line.write(bytes, from, bytes.length - from);
        listener.receiving(line.size() + data.length());
    }

    private void endLine() {
        String text = StringUtils.stripStart(line.toString(UTF_8), "\uFEFF");
        // New buffers, since one that is reused keeps the size of the largest report.
        line = new ByteArrayOutputStream();
        if (text.startsWith(DATA)) {
            data.append(text, DATA.length(), text.length()).append('\n');
        } else if (text.isEmpty() && !data.isEmpty()) {
            String json = data.toString();
            data = new StringBuilder();
            // A blank event shows that the robot is there. It cannot be the complete report.
            if (reported || !json.isBlank()) {
                listener.report(json.isBlank() ? Report.EMPTY : ReportReader.read(json), bytesSinceReport);
                reported = true;
                bytesSinceReport = 0;
            }
        }
    }
}
