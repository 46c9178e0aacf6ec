package dev.sortie.plugin;

import java.nio.file.Path;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Lets Spring see the plug-ins' jars, so that their auto-configurations can add beans. */
final class PluginsInitializer implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    @Override
    public void initialize(ConfigurableApplicationContext context) {
        context.setClassLoader(
                Plugins.load(Path.of(context.getEnvironment().getProperty("sortie.plugins-dir", "./plugins"))));
    }
}
