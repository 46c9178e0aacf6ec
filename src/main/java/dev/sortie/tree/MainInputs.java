package dev.sortie.tree;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The inputs that a main tree declares, which a mission's blackboard must give unless they have a default.
 *
 * @param place the tree's element
 */
public record MainInputs(Place place, List<String> required, Map<String, Object> defaults) {
    public static final String MISSING = "missing-input";

    /** An error for each input that this blackboard leaves without a value. Null unsets an entry. */
    public List<Diagnostic> missingFrom(Map<String, ? extends @Nullable Object> blackboard) {
        Map<Boolean, Set<String>> keys = blackboard.keySet().stream()
                .collect(Collectors.partitioningBy(key -> blackboard.get(key) != null, Collectors.toSet()));
        return missing(requireNonNull(keys.get(true)), requireNonNull(keys.get(false)));
    }

    /** Throws {@link InvalidTreeException} if an input is missing. */
    public void requireIn(Map<String, ? extends @Nullable Object> blackboard) {
        List<Diagnostic> missing = missingFrom(blackboard);
        if (!missing.isEmpty()) {
            throw new InvalidTreeException(missing);
        }
    }

    private List<Diagnostic> missing(Set<String> written, Set<String> unset) {
        Set<String> given = new HashSet<>(defaults.keySet());
        unset.forEach(key -> given.remove(StringUtils.stripStart(key, "@")));
        for (String key : written) {
            String name = StringUtils.stripStart(key, "@");
            given.add(name);
            given.add(StringUtils.substringBefore(name, '.'));
        }
        List<String> inputs =
                Stream.concat(required.stream(), defaults.keySet().stream()).toList();
        List<String> others =
                given.stream().filter(name -> !inputs.contains(name)).sorted().toList();
        return inputs.stream()
                .filter(name -> !given.contains(name))
                .map(name -> error(name, Spelling.nearest(name, others, 2)))
                .toList();
    }

    private Diagnostic error(String name, @Nullable String similar) {
        String message = "The tree '" + place.node() + "' needs the input '" + name + "'. Give it in the blackboard"
                + (similar == null ? "." : ", which has '" + similar + "' instead.");
        return Diagnostic.at(place, Diagnostic.Severity.ERROR, MISSING, message);
    }
}
