package dev.sortie.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AnnotationTypeFilter;

class SettingsPageTest {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `(sortie\\.[^`]+)` \\|([^|]*)\\|");

    private final Map<String, String> defaults = new TreeMap<>();

    @Test
    void listsEverySettingWithItsDefaultAndNoOther() throws Exception {
        var scanner = new ClassPathScanningCandidateComponentProvider(false);
        scanner.addIncludeFilter(new AnnotationTypeFilter(ConfigurationProperties.class));
        for (var found : scanner.findCandidateComponents("dev.sortie")) {
            Class<?> type = Class.forName(found.getBeanClassName());
            collect(type.getAnnotation(ConfigurationProperties.class).value(), type);
        }
        defaults.keySet().removeIf(name -> !name.startsWith("sortie."));
        Map<String, String> page = ROW.matcher(Files.readString(Path.of("docs/settings.md")))
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));

        assertThat(page).as("the rows of docs/settings.md").containsOnlyKeys(defaults.keySet());
        defaults.forEach((name, value) -> assertThat(page.get(name))
                .as("the default of %s", name)
                .contains(value.isEmpty() ? "" : "`" + value + "`"));
    }

    private void collect(String prefix, Class<?> record) throws NoSuchMethodException {
        Class<?>[] types = Stream.of(record.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        for (Parameter setting : record.getDeclaredConstructor(types).getParameters()) {
            String name = prefix + "." + DataObjectPropertyName.toDashedForm(setting.getName());
            Class<?> type = setting.getType();
            if (type == Map.class) {
                name += ".<name>";
                type = (Class<?>) ((ParameterizedType) setting.getParameterizedType()).getActualTypeArguments()[1];
            }
            if (type.isRecord()) {
                collect(name, type);
            } else {
                DefaultValue fallback = setting.getAnnotation(DefaultValue.class);
                defaults.put(name, fallback == null ? "" : String.join(",", fallback.value()));
            }
        }
    }
}
