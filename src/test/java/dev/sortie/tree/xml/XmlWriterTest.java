package dev.sortie.tree.xml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;

class XmlWriterTest {
    private static String written(String text) {
        Element element = new Element("a", "", 1);
        element.attributes.put("b", text);
        element.text = text;
        return XmlWriter.compact(element);
    }

    @Test
    void escapesMarkupAndLineBreaksAndDropsWhatXmlCannotHold() {
        String escaped = "x &amp;&amp; &lt;Tür&gt;&#10;&#9;&quot;🤖&apos;y";

        assertThat(written("x && <Tür>\n\t\"🤖'\0\uD800y")).isEqualTo("<a b=\"" + escaped + "\">" + escaped + "</a>");
    }

    @Test
    void passesOverNoCharacterThatNeedsEscaping() {
        String all = IntStream.rangeClosed(0, Character.MAX_VALUE)
                .filter(c -> "\n\r\t".indexOf(c) < 0)
                .mapToObj(c -> (char) c + "x")
                .collect(Collectors.joining());
        String escaped = StringEscapeUtils.escapeXml10(all);

        assertThat(written(all)).isEqualTo("<a b=\"" + escaped + "\">" + escaped + "</a>");
    }
}
