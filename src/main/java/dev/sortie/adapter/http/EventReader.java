package dev.sortie.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.robot.Connection;
import dev.sortie.robot.Report;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;

/** Reads reports from a stream of server-sent events, however it is cut into parts. */
final class EventReader {
    private static final String DATA = "data:";
    private static final int OTHER_LINE = -1;

    /** Longer data is parsed from its pieces, so that no large array is made for it. */
    private static final int SHORT_BYTES = 16 << 10;

    /** The pieces double, and from this size the largest stays under what G1 handles as a huge array. */
    private static final int FIRST_PIECE_BYTES = 255;

    private static final int REUSED_BYTES = 1 << 10;

    private final Connection.Listener listener;
    private UnsynchronizedByteArrayOutputStream data = newBuffer();

    /** How much of {@link #DATA} the line has begun with, or {@link #OTHER_LINE}. */
    private int matched;

    private int bytesSinceReport;
    private boolean afterReturn;
    private boolean blank = true;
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
                throw ReportReader.unreadable("it is longer than " + (Connection.MAX_REPORT_BYTES >> 20) + " MiB");
            }
            byte next = bytes[i];
            if (next == '\r' || next == '\n') {
                keep(bytes, from, i);
                if (next == '\r' || !afterReturn) {
                    endLine();
                }
            } else if (matched == DATA.length()) {
                blank &= Character.isWhitespace(next);
            } else if (matched > 0 || (matched == 0 && !isOfByteOrderMark(next))) {
                matched = next == DATA.charAt(matched) ? matched + 1 : OTHER_LINE;
                from = i + 1;
            }
            afterReturn = next == '\r';
        }
        keep(bytes, from, bytes.length);
        listener.receiving(data.size());
    }

    private void keep(byte[] bytes, int from, int to) {
        if (matched == DATA.length()) {
            data.write(bytes, from, to - from);
        }
    }

    private void endLine() {
        if (matched == DATA.length()) {
            data.write('\n');
        } else if (matched == 0 && data.size() > 0) {
            Reader json = blank ? null : text();
            // A buffer that is reused keeps the size of the largest report.
            data = data.size() > REUSED_BYTES ? newBuffer() : data;
            data.reset();
            blank = true;
            // A blank event shows that the robot is there. It cannot be the complete report.
            if (reported || json != null) {
                listener.report(json == null ? Report.EMPTY : ReportReader.read(json), bytesSinceReport);
                reported = true;
                bytesSinceReport = 0;
            }
        }
        matched = 0;
    }

    private Reader text() {
        return data.size() <= SHORT_BYTES
                ? new StringReader(data.toString(UTF_8))
                : new InputStreamReader(data.toInputStream(), UTF_8);
    }

    private static boolean isOfByteOrderMark(byte next) {
        return next == (byte) 0xEF || next == (byte) 0xBB || next == (byte) 0xBF;
    }

    private static UnsynchronizedByteArrayOutputStream newBuffer() {
        return UnsynchronizedByteArrayOutputStream.builder()
                .setBufferSize(FIRST_PIECE_BYTES)
                .get();
    }
}
