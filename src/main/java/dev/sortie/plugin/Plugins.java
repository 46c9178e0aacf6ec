package dev.sortie.plugin;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.commons.io.FileUtils;

/** The jars of a plug-ins folder. */
public final class Plugins {
    private Plugins() {}

    /** A class loader that sees Sortie and every jar in the folder. A folder that does not exist holds none. */
    public static ClassLoader load(Path folder) {
        ClassLoader own = Plugins.class.getClassLoader();
        if (!Files.isDirectory(folder)) {
            return own;
        }
        try {
            File[] jars = FileUtils.listFiles(folder.toFile(), new String[] {"jar"}, false).stream()
                    .sorted()
                    .toArray(File[]::new);
            return new URLClassLoader("plug-ins", FileUtils.toURLs(jars), own);
        } catch (IOException e) {
            throw new UncheckedIOException("The plug-ins in " + folder + " cannot be read", e);
        }
    }

    /** The implementations that the jars name in {@code META-INF/services}. */
    public static <T> List<T> services(Class<T> type, ClassLoader loader) {
        return ServiceLoader.load(type, loader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}
