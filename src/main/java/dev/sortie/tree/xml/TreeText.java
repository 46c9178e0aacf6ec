package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of a tree file into text. */
public final class TreeText {
    private TreeText() {}

    /** The text for being sent as UTF-8, whatever encoding it declared when it was read. */
    public static String declaringUtf8(String text) {
        return text.replaceFirst("^(\\s*<\\?xml[^>]*?encoding\\s*=\\s*[\"'])(?!(?i:utf-8)[\"'])[^\"']*", "$1UTF-8");
    }

    /**
     * Decodes by the file's byte order mark or XML declaration, else by what the transport says, else as UTF-8.
     *
     * @throws InvalidTreeException if the file declares an encoding that does not exist
     */
    public static String decode(byte[] bytes, @Nullable Charset declaredByTransport) {
        return decode(Sources.UNNAMED, bytes, declaredByTransport);
    }

    /** The same for a file with a name, which a refusal then gives. */
    public static String decode(String file, byte[] bytes, @Nullable Charset declaredByTransport) {
        // Text beyond Latin-1 is decoded into a buffer, which is then copied.
        return Work.briefly(() -> {
            Work.count(2 * HeapSize.text(bytes.length));
            return decodeWhole(file, bytes, declaredByTransport);
        });
    }

    private static String decodeWhole(String file, byte[] bytes, @Nullable Charset declaredByTransport) {
        // An editor that saves as UTF-16 leaves the declaration as it was, so a byte order mark counts for more.
        try (BOMInputStream in = BOMInputStream.builder()
                .setByteArray(bytes)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()) {
            int start = in.hasBOM() ? in.getBOM().length() : 0;
            String encoding = in.hasBOM()
                    ? in.getBOMCharsetName()
                    : XmlStreamReader.builder()
                            .setInputStream(in)
                            .setCharset(requireNonNullElse(declaredByTransport, StandardCharsets.UTF_8))
                            .get()
                            .getEncoding();
            return new String(bytes, start, bytes.length - start, encoding);
        } catch (IOException e) {
            String message = "The file's encoding cannot be read: " + e.getMessage() + ". Save it as UTF-8.";
            throw new InvalidTreeException(
                    List.of(new Diagnostic(Diagnostic.Severity.ERROR, "encoding", file, 1, "root", message)));
        }
    }
}
