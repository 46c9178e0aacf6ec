package com.example.plugin;

import dev.sortie.robot.RobotAdapter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/** An example of a plug-in's Spring beans, which can have settings and other beans injected. META-INF/spring names it. */
@AutoConfiguration
public class ExampleConfiguration {
    @Bean
    RobotAdapter echoAdapter() {
        return new EchoAdapter();
    }
}
