package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.Values;
import dev.sortie.tree.Guard;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The version of BehaviorTree.CPP that a file was written for. Many files of version 4 do not say so. */
public enum Format {
    VERSION_3,
    VERSION_4,
    /**
     * The file gives no sign of its version. It is read as version 3, because a wrong guess then only leaves an entry
     * unset instead of sending a wrong value to a robot.
     */
    UNKNOWN;

    static final String ATTRIBUTE = "BTCPP_format";

    private static final Pattern TYPE_OF_3 = Pattern.compile("SequenceStar|RetryUntilSuccesful|BlackboardCheck.*");
    private static final Pattern TYPE_OF_4 = Pattern.compile(
            "SequenceWithMemory|ScriptCondition|ParallelAll|Async(Sequence|Fallback)|Loop(Int|Double|Bool|String)|SkipUnlessUpdated|WaitValueUpdate|WasEntryUpdated|UnsetBlackboard");
    private static final Map<String, String> PORT_OF_4 =
            Map.of("Script", "code", "Precondition", "if", "Parallel", "success_count", "SubTree", "_autoremap");
    private static final Pattern KEY = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_./-]*");

    /** Evidence for a version, from the strongest to the weakest. */
    private enum Sign {
        SUBTREE_OF_3(VERSION_3),
        NODE_OF_4(VERSION_4),
        NODE_OF_3(VERSION_3),
        SUBTREE_GETS_NO_BARE_KEY(VERSION_4),
        SUBTREE_GETS_A_KNOWN_KEY(VERSION_3),
        NONE(UNKNOWN);

        private final Format format;

        Sign(Format format) {
            this.format = format;
        }
    }

    /** Each file's format, by its name. A file that shows none has that of the project's other trees, if they agree. */
    public static Map<String, Format> ofEach(List<TreeFile> files) {
        Map<String, Format> formats = new HashMap<>();
        Set<Format> shown = EnumSet.noneOf(Format.class);
        for (TreeFile file : files) {
            Format format = of(file);
            formats.put(file.name(), format);
            if (format != UNKNOWN && !file.trees().isEmpty() && hasSameOrigin(file.name(), files)) {
                shown.add(format);
            }
        }
        Format common = shown.size() == 1 ? shown.iterator().next() : UNKNOWN;
        formats.replaceAll((name, format) -> format == UNKNOWN && hasSameOrigin(name, files) ? common : format);
        return formats;
    }

    /**
     * Whether the file has the same origin as the first one. Library files were written separately from a submission,
     * so neither says anything about the other's format.
     */
    private static boolean hasSameOrigin(String name, List<TreeFile> files) {
        return FilePaths.isInLibrary(name) == FilePaths.isInLibrary(files.get(0).name());
    }

    /** The value of {@link #ATTRIBUTE} that declares this format. */
    public String declaration() {
        return this == VERSION_3 ? "3" : this == VERSION_4 ? "4" : "";
    }

    /** Whether the attribute of a SubTree means an entry in version 3 and a text in version 4. */
    static boolean isBareRemapping(String name, String value) {
        return Element.isPort(name) && !value.isBlank() && Element.bracedKey(value) == null;
    }

    /** The entries that a file's ports name. */
    static Set<String> keysIn(TreeFile file) {
        Set<String> keys = new HashSet<>();
        file.forEachNode(node -> node.attributes.forEach((name, value) -> {
            String key = key(name, value);
            if (key != null) {
                keys.add(key);
            }
        }));
        return keys;
    }

    private static @Nullable String key(String port, String value) {
        return port.equals("output_key") ? value : Element.bracedKey(value);
    }

    private static Format of(TreeFile file) {
        String declared = file.root().attribute(ATTRIBUTE);
        if (declared != null) {
            return declared.strip().startsWith("3") ? VERSION_3 : VERSION_4;
        }
        Set<Sign> signs = EnumSet.of(Sign.NONE);
        Set<String> keys = keysIn(file);
        Set<String> bareValues = new HashSet<>();
        file.forEachNode(node -> {
            signs.add(sign(node));
            node.attributes.forEach((name, value) -> {
                if (node.isSubtree() && isBareRemapping(name, value)) {
                    bareValues.add(value);
                } else if (node.isSubtree() && key(name, value) != null) {
                    signs.add(Sign.SUBTREE_GETS_NO_BARE_KEY);
                }
            });
        });
        for (String value : bareValues) {
            if (keys.contains(value)) {
                signs.add(Sign.SUBTREE_GETS_A_KNOWN_KEY);
            } else if (!KEY.matcher(value).matches() || Values.parseBoolean(value) != null) {
                signs.add(Sign.SUBTREE_GETS_NO_BARE_KEY);
            }
        }
        return signs.iterator().next().format;
    }

    private static Sign sign(Element node) {
        Set<String> names = node.attributes.keySet();
        if (node.tag.equals(Version3.SUBTREE_PLUS) || names.contains(Version3.SHARED)) {
            return Sign.SUBTREE_OF_3;
        }
        String type = node.isSubtree() ? node.tag : requireNonNullElse(node.type(), "");
        if (TYPE_OF_4.matcher(type).matches()
                || names.contains(PORT_OF_4.get(type))
                || !Collections.disjoint(names, Guard.BY_ATTRIBUTE.keySet())) {
            return Sign.NODE_OF_4;
        }
        boolean thresholds = type.equals("Parallel") && !Collections.disjoint(names, Version3.THRESHOLDS);
        return thresholds || TYPE_OF_3.matcher(type).matches() ? Sign.NODE_OF_3 : Sign.NONE;
    }
}
