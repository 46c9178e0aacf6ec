package dev.sortie.treetest;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;

/** Writes results as the JUnit XML that CI systems show: a suite for each file. */
public final class JUnitReport {
    private static final double NANOS_A_SECOND = 1e9;

    private JUnitReport() {}

    public static String of(List<TestResult> results) {
        StringBuilder xml =
                new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals(results) + ">\n");
        results.stream()
                .collect(Collectors.groupingBy(TestResult::file, LinkedHashMap::new, Collectors.toList()))
                .forEach((file, suite) -> {
                    xml.append("  <testsuite")
                            .append(attribute("name", file))
                            .append(totals(suite))
                            .append(">\n");
                    suite.forEach(result -> xml.append(testCase(result)));
                    xml.append("  </testsuite>\n");
                });
        return xml.append("</testsuites>\n").toString();
    }

    private static String testCase(TestResult result) {
        String content = "";
        if (result.mismatch() != null) {
            String tag = result.verdict() == TestResult.Verdict.FAILED ? "failure" : "error";
            content = "<" + tag + attribute("message", result.mismatch().message()) + ">" + lines(result.explanation())
                    + "</" + tag + ">";
        }
        if (!result.notes().isEmpty()) {
            content += "<system-out>" + lines(result.notes()) + "</system-out>";
        }
        return "    <testcase" + attribute("name", result.name()) + attribute("classname", result.file())
                + attribute("file", result.file()) + attribute("line", result.line()) + time(result.nanos())
                + (content.isEmpty() ? "/>" : ">" + content + "</testcase>") + "\n";
    }

    private static String totals(List<TestResult> results) {
        return attribute("tests", results.size())
                + attribute("failures", TestResult.count(results, TestResult.Verdict.FAILED))
                + attribute("errors", TestResult.count(results, TestResult.Verdict.UNUSABLE))
                + time(results.stream().mapToLong(TestResult::nanos).sum());
    }

    private static String time(long nanos) {
        return attribute("time", String.format(Locale.ROOT, "%.3f", (double) nanos / NANOS_A_SECOND));
    }

    private static String lines(List<String> lines) {
        return StringEscapeUtils.escapeXml10(String.join("\n", lines));
    }

    private static String attribute(String name, Object value) {
        return " " + name + "=\"" + StringEscapeUtils.escapeXml10(value.toString()) + "\"";
    }
}
