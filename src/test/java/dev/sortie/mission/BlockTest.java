package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.mission.checkpoint.BlockReader;
import dev.sortie.mission.checkpoint.BlockWriter;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.script.Values;
import dev.sortie.store.RecordStore;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockTest {
    private static final double[] ODD = {
        0.0, -0.0, Double.MIN_VALUE, -Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE, 0x1p53, 1e-300, 0.1, 1e22
    };

    @Test
    void whateverIsPackedComesBackToTheBit() {
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed);
            List<HistoryEntry> entries = entries(random, 1 + random.nextInt(400));

            assertThat(texts(unpack(BlockWriter.pack(entries))))
                    .as("seed %d", seed)
                    .isEqualTo(texts(entries));
        }
    }

    /** The models are the stored format. This block must open in every later release. */
    @Test
    void aBlockOfTheFirstFormatOpens() throws IOException {
        Path sample = Path.of("src/test/resources/stored/block-1.bin");
        assertThat(texts(unpack(Files.readAllBytes(sample)))).isEqualTo(texts(entries(new Random(5), 300)));
    }

    @ParameterizedTest
    @CsvSource({"double, 46", "float, 17.5", "millimetres, 5.5"})
    void aValueTakesLittleMoreThanItsNoise(String form, double bitsAtMost) {
        Random random = new Random(1);
        List<HistoryEntry> entries = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            double x = 4 + i * 0.0007 + 0.005 * random.nextGaussian();
            double sent = form.equals("double")
                    ? x
                    : form.equals("float") ? (double) (float) x : Math.round(x * 1000) / 1000.0;
            entries.add(new HistoryEntry.Telemetry(20L * i, Map.of("x", sent)));
        }

        assertThat(8.0 * BlockWriter.pack(entries).length / entries.size()).isLessThan(bitsAtMost);
    }

    @Test
    void aChangedOrMissingByteIsNoticed() {
        byte[] block = BlockWriter.pack(entries(new Random(3), 20));
        for (int at = 0; at < block.length; at += 7) {
            byte[] changed = block.clone();
            changed[at] ^= 4;
            byte[] cut = Arrays.copyOf(block, at);
            assertThatThrownBy(() -> unpack(changed)).hasMessageContaining("damaged");
            assertThatThrownBy(() -> unpack(cut)).hasMessageContaining("damaged");
        }
    }

    private static List<HistoryEntry> unpack(byte[] block) {
        BlockReader reader = new BlockReader(new RecordStore.Block(0, 0, block, false));
        return Stream.generate(reader::next).takeWhile(Objects::nonNull).toList();
    }

    /** JSON tells apart all doubles, and keeps the order of fields. */
    private static List<String> texts(List<HistoryEntry> entries) {
        return entries.stream()
                .map(entry -> entry instanceof HistoryEntry.Telemetry report
                        ? new HistoryEntry.Telemetry(report.time(), Values.ofEach(report.values()))
                        : entry)
                .map(Json::write)
                .toList();
    }

    private static List<HistoryEntry> entries(Random random, int count) {
        double level = Math.scalb(random.nextGaussian(), random.nextInt(40) - 20);
        double noise = Math.scalb(1.0, random.nextInt(70) - 60);
        DoubleSupplier numbers = () -> {
            double near = level + noise * random.nextGaussian();
            return switch (random.nextInt(30)) {
                case 0 -> ODD[random.nextInt(ODD.length)];
                case 1 -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(2090) - 1070);
                case 2, 3 -> (double) (float) near;
                case 4, 5 -> Math.round(near * 100) / 100.0;
                case 6 -> level;
                case 7 -> near - level;
                default -> near;
            };
        };
        List<HistoryEntry> entries = new ArrayList<>();
        for (long time = 0; entries.size() < count; time += random.nextInt(50) - 2) {
            int kind = random.nextInt(20);
            if (kind == 0) {
                entries.add(new HistoryEntry.Given(time, "write", "\u00e4\ud83e"));
            } else if (kind < 8) {
                entries.add(new HistoryEntry.Ticks(LongStream.range(0, 2 + 2L * random.nextInt(4))
                        .map(at -> at % 2 + (random.nextLong() >>> (random.nextInt(9) == 0 ? 30 : 59)))
                        .toArray()));
            } else {
                Map<String, Object> values = new LinkedHashMap<>();
                values.put("x", numbers.getAsDouble());
                values.put("key" + random.nextInt(3), value(random, numbers, 0));
                entries.add(new HistoryEntry.Telemetry(time, Values.ofEach(values)));
            }
        }
        return entries;
    }

    private static Object value(Random random, DoubleSupplier numbers, int depth) {
        return switch (random.nextInt(depth < 2 ? 9 : 7)) {
            case 0 -> null;
            case 1 -> random.nextBoolean();
            case 2 -> random.nextInt(500) == 0 ? "long".repeat(5000) : "text" + random.nextInt(200);
            case 3 -> random.nextBoolean() ? (Object) random.nextLong() : new BigInteger(90, random);
            case 7 ->
                Stream.generate(() -> value(random, numbers, depth + 1))
                        .limit(random.nextInt(20))
                        .toList();
            case 8 -> {
                Map<String, Object> fields = new LinkedHashMap<>();
                random.ints(random.nextInt(4), 0, 9)
                        .forEach(name -> fields.put("f" + name, value(random, numbers, depth + 1)));
                yield fields;
            }
            default -> numbers.getAsDouble();
        };
    }
}
