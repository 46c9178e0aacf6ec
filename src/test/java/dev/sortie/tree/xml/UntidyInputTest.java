package dev.sortie.tree.xml;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.tree.InvalidTreeException;
import java.nio.charset.Charset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class UntidyInputTest {
    private static final String CLEAN =
            file("\n<Action ID='Fahre' ziel='Tür &amp; Tor' _while='1 &lt; 2 &amp;&amp; 2 &gt; 1'/>\n");
    private static final String SENT = "0 Fahre{ziel=Tür & Tor}";

    static Stream<String> untidy() {
        return Stream.of(
                "\uFEFF<?xml version='1.0'?>" + CLEAN,
                "\n\n<?xml version='1.0'?>\n" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", "<!-- a -- b <Old/> --->"),
                "<!DOCTYPE root SYSTEM 'tree.dtd'><?xml-model href='x.xsd'?>" + CLEAN,
                CLEAN.replace("&amp;", "&").replace("&lt;", "<").replace("&gt;", ">"),
                CLEAN.replace("ü", "&#252;"),
                CLEAN.replace("ziel=", "name='' _description='x' _collapsed='false' _skipIf='' ziel = "),
                CLEAN + "\u001a");
    }

    @ParameterizedTest
    @MethodSource("untidy")
    void givesTheSameResultAsACleanFile(String xml) {
        assertThat(commands(run(xml, "{}"))).isEqualTo(SENT);
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,false,,",
        "UTF-8,true,,",
        "UTF-16LE,true,,",
        "UTF-16BE,true,UTF-16,",
        "UTF-16LE,false,UTF-16,",
        "UTF-16LE,true,UTF-8,",
        "ISO-8859-1,false,ISO-8859-1,",
        "windows-1252,false,windows-1252,UTF-8",
        "ISO-8859-1,false,,ISO-8859-1"
    })
    void isDecodedAsItWasSaved(Charset saved, boolean marked, String declared, Charset transport) {
        String text = (marked ? "\uFEFF" : "")
                + (declared == null ? "" : "<?xml version='1.0' encoding='" + declared + "'?>")
                + CLEAN;
        assertThat(commands(run(TreeText.decode(text.getBytes(saved), transport), "{}")))
                .isEqualTo(SENT);
    }

    @Test
    void anUnknownEncodingIsNamed() {
        assertThatThrownBy(() ->
                        TreeText.decode(("<?xml version='1.0' encoding='klingon'?>" + CLEAN).getBytes(UTF_8), null))
                .isInstanceOf(InvalidTreeException.class)
                .hasMessageContaining("KLINGON");
    }

    @Test
    void aValueThatCouldNotBeDecodedIsNotSentToARobot() {
        assertThat(findings(check(TreeText.decode(CLEAN.getBytes(Charset.forName("ISO-8859-1")), null))))
                .containsExactly("encoding tree.xml:2");
    }

    @Test
    void entitiesAreNeverExpanded() {
        assertThat(findings(check("\n<!DOCTYPE root [<!ENTITY a 'b'>]>" + CLEAN)))
                .containsExactly("xml tree.xml:2");
    }
}
