package dev.sortie.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.model.RobotIdentity;
import dev.sortie.robot.RobotLocation;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RobotDirectoryTest {
    private final RobotDirectory directory = new RobotDirectory();

    private static RobotIdentity at(String host, String path, String bootId) {
        return new RobotIdentity(new RobotLocation(host, 9000, path), true, bootId);
    }

    @Test
    void onlyARandomBootIdShowsThatTwoHostsAreOne() {
        directory.claim("a", at("amr-1", "", "5f1c9a7e-20b4"));
        directory.claim("b", at("amr-2", "", "1800000000000"));

        assertThat(directory.duplicateOfNew("c", at("10.0.0.1", "", "5f1c9a7e-20b4")))
                .isEqualTo("a");
        assertThat(directory.duplicateOfNew("c", at("amr-3", "", "1800000000000")))
                .isNull();
        assertThat(directory.duplicateOfNew("c", at("amr-1", "/arm", "5f1c9a7e-20b4")))
                .isNull();
    }

    @Test
    void ofTwoConfiguredIdsForOneMachineTheFirstToConnectKeepsIt() {
        Stream.of("a", "b", "c")
                .forEach(id -> directory.put(id, new RobotIdentity(new RobotLocation("gate", 9000, ""), false, null)));

        assertThat(directory.duplicateByBootId("a", "1", 1)).isNull();
        assertThat(directory.duplicateByBootId("b", "1", 1)).isEqualTo("a");
        assertThat(directory.duplicateByBootId("c", "2", 1))
                .as("a server of several robots")
                .isNull();
    }
}
