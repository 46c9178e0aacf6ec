package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.library.TreeLibrary;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.testing.Client;
import dev.sortie.tree.Sources;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two libraries on one store, as two replicas have them. */
class SharedLibraryTest {
    @AutoClose
    private final Database database;

    private final LibraryStore store;
    private final TreeLibrary writer;

    SharedLibraryTest(@TempDir Path folder) {
        database = SqliteDatabase.open(folder);
        store = new SqlLibraryStore(database);
        writer = library(name -> {});
    }

    @Test
    void onlyTheSourcesOfAChangedEntryAreReadAgain() {
        List<String> read = new ArrayList<>();
        TreeLibrary reader = library(read::add);
        put("kept", 1);
        put("changed", 1);
        assertThat(reader.entries()).hasSize(2);
        read.clear();

        put("changed", 2);

        assertThat(reader.entry("changed", null).sources()).isEqualTo(sleep(2));
        assertThat(reader.entry("kept", null).sources()).isEqualTo(sleep(1));
        assertThat(read).containsExactly("changed");
    }

    @Test
    void aVersionThatIsDeletedWhileItIsReadGivesWayToTheOneBefore() {
        put("dock", 1);
        put("dock", 2);

        assertThat(library(name -> store.delete(name, 2)).entry("dock", null).sources())
                .isEqualTo(sleep(1));
    }

    private void put(String name, int millis) {
        writer.put(name, sleep(millis), "ada");
    }

    private static Sources sleep(int millis) {
        return Sources.of(Client.tree("<Sleep msec='" + millis + "'/>"));
    }

    /** {@code beforeRead} gets the name of each entry whose sources are about to be read. */
    private TreeLibrary library(Consumer<String> beforeRead) {
        LibraryStore watched = (LibraryStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {LibraryStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("find")) {
                        beforeRead.accept((String) arguments[0]);
                    }
                    return method.invoke(store, arguments);
                });
        return new TreeLibrary(watched, ConformanceCase.PROGRAMS, Clock.systemUTC(), true, new MemoryBudget(1L << 30));
    }
}
