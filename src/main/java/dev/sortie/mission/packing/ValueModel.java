package dev.sortie.mission.packing;

import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Codes a series of JSON values that resemble each other, such as a robot's reports. Each place in them, such as
 * {@code pose.x}, has its own models. Texts and the names of fields go once into a list of words, which the caller
 * stores.
 */
public final class ValueModel {
    /** At least what one of these takes on the heap, without its words. */
    public static final int MAX_BYTES = 1 << 20;

    private static final int MAX_PLACES = 128;

    /** The items of a list from this one on share a place. */
    private static final int LAST_OWN_ITEM = 15;

    // The kinds of value.
    private static final int NUMBER = 0;
    private static final int OBJECT = 1;
    private static final int WORD = 2;
    private static final int LIST = 3;
    private static final int NULL = 4;

    // How a word is given. From KNOWN on, by its place in the list.
    private static final int SAME = 0;
    private static final int NEW = 1;
    private static final int KNOWN = 2;

    private final List<Object> words;
    private final Map<Object, Integer> written = new HashMap<>();
    private final Place root = new Place();
    private final Place rest = new Place();
    private int wordsUsed;
    private int places;

    /** A writer fills {@code words}, and a reader is given them. */
    public ValueModel(List<Object> words) {
        this.words = words;
    }

    /** The value is one that {@link Values#of} made, or a map of such. */
    public void write(BitWriter coder, Object value) {
        root.write(coder, value);
    }

    /** Gives what {@link Values#of} turns into the value that was written. */
    public @Nullable Object read(BitReader coder) {
        return root.read(coder);
    }

    private final class Place {
        private final WholeModel kinds = new WholeModel();
        private final WholeModel wordsAndLengths = new WholeModel();
        private final NumberModel numbers = new NumberModel();
        private final Map<Object, Place> members = new HashMap<>();
        private int lastWord = -1;

        void write(BitWriter coder, @Nullable Object value) {
            if (value instanceof Double || (value instanceof Long whole && Values.fitsDouble(whole))) {
                kinds.code(coder, NUMBER);
                numbers.code(coder, ((Number) value).doubleValue());
            } else if (value instanceof Map<?, ?> fields) {
                kinds.code(coder, OBJECT);
                writeWord(coder, List.copyOf(fields.keySet()));
                fields.forEach((name, field) -> member(name).write(coder, field));
            } else if (value instanceof List<?> items) {
                kinds.code(coder, LIST);
                wordsAndLengths.code(coder, items.size());
                for (int i = 0; i < items.size(); i++) {
                    member(Math.min(i, LAST_OWN_ITEM)).write(coder, items.get(i));
                }
            } else if (value == null) {
                kinds.code(coder, NULL);
            } else {
                kinds.code(coder, WORD);
                writeWord(coder, value);
            }
        }

        @Nullable
        Object read(BitReader coder) {
            return switch ((int) kinds.code(coder, 0)) {
                case NUMBER -> numbers.code(coder, 0);
                case OBJECT -> readFields(coder);
                case LIST -> readItems(coder);
                case WORD -> readWord(coder);
                default -> null;
            };
        }

        private Map<Object, @Nullable Object> readFields(BitReader coder) {
            Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
            ((List<?>) readWord(coder))
                    .forEach(name -> fields.put(name, member(name).read(coder)));
            return fields;
        }

        private List<@Nullable Object> readItems(BitReader coder) {
            List<@Nullable Object> items = new ArrayList<>();
            for (long length = wordsAndLengths.code(coder, 0); items.size() < length; ) {
                items.add(member(Math.min(items.size(), LAST_OWN_ITEM)).read(coder));
            }
            return items;
        }

        private void writeWord(BitWriter coder, Object word) {
            Integer known = written.putIfAbsent(word, words.size());
            wordsAndLengths.code(coder, known == null ? NEW : known == lastWord ? SAME : KNOWN + known);
            lastWord = known == null ? words.size() : known;
            if (known == null) {
                words.add(word);
            }
        }

        private Object readWord(BitReader coder) {
            int given = (int) wordsAndLengths.code(coder, 0);
            lastWord = given == NEW ? wordsUsed++ : given == SAME ? lastWord : given - KNOWN;
            return words.get(lastWord);
        }

        private Place member(Object name) {
            Place member = members.get(name);
            if (member == null && places < MAX_PLACES) {
                places++;
                member = new Place();
                members.put(name, member);
            }
            return member != null ? member : rest;
        }
    }
}
