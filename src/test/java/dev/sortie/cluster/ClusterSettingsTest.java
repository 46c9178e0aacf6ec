package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.Sortie;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class ClusterSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            seeds=127.0.0.1:7355          | sortie.cluster.seeds needs sortie.cluster.port
            port=0                        | sortie.cluster.port must be from 1 to 65535
            port=7355;seeds=a:1,sortie-1  | 'sortie-1' is not
            port=7355;seeds=a:70000       | 'a:70000' is not
            port=7355;forward-port=-1     | sortie.cluster.forward-port must be
            port=7355;address=0.0.0.0     | sortie.cluster.advertised-host must say
            """, quoteCharacter = '"')
    void namesWhatIsWrong(String settings, String message) {
        assertThatThrownBy(() -> bind(settings)).rootCause().hasMessageContaining(message);
    }

    @Test
    void staysOnLoopbackUnlessTold() {
        assertThat(bind("port=7355").address().isLoopbackAddress()).isTrue();
        assertThat(bind("port=7355;address=0.0.0.0;advertised-host=192.0.2.7").host())
                .isEqualTo("192.0.2.7");
    }

    @Test
    void goesByAddressesHoweverTheyAreWritten() {
        assertThat(bind("port=7355;seeds=localhost:7355, [0:0::1]:7356,").resolveSeeds())
                .contains("127.0.0.1:7355", "[::1]:7356");
    }

    @Test
    void refusesToStartWithoutPostgres(@TempDir Path folder) {
        assertThatThrownBy(() -> SpringApplication.run(
                        Sortie.class, "--sortie.cluster.port=7355", "--server.port=0", "--sortie.data-dir=" + folder))
                .rootCause()
                .hasMessageContaining("replicas can only share a PostgreSQL database");
    }

    private static ClusterSettings bind(String settings) {
        Map<String, String> values = Stream.of(settings.split(";"))
                .map(setting -> setting.split("="))
                .collect(Collectors.toMap(pair -> "sortie.cluster." + pair[0], pair -> pair[1]));
        return new Binder(new MapConfigurationPropertySource(values))
                .bindOrCreate("sortie.cluster", ClusterSettings.class);
    }
}
