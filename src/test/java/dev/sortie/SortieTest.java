package dev.sortie;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AnnotationTypeFilter;

class SortieTest {
    /** Spring would leave out a bean of another package without a word. */
    @Test
    void scansEveryPackageThatHasBeansOrSettings() {
        assertThat(beansIn(Sortie.PACKAGES)).isNotEmpty().containsAll(beansIn("dev.sortie.*"));
    }

    private static List<String> beansIn(String packages) {
        var scanner = new ClassPathScanningCandidateComponentProvider(true);
        scanner.addIncludeFilter(new AnnotationTypeFilter(ConfigurationProperties.class));
        return scanner.findCandidateComponents(packages).stream()
                .map(BeanDefinition::getBeanClassName)
                .toList();
    }
}
