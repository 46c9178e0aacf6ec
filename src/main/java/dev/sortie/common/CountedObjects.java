package dev.sortie.common;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.MapType;

/** Counts the records and maps that a mapper reads as {@link Work}, as a {@link ValueReader} does for values. */
public final class CountedObjects extends ValueDeserializerModifier {
    private CountedObjects() {}

    public static JacksonModule module() {
        return new SimpleModule("counted").setDeserializerModifier(new CountedObjects());
    }

    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> reader) {
        Class<?> type = bean.getBeanClass();
        return type.isRecord() ? new Counting(reader, HeapSize.TEXT + type.getRecordComponents().length * 24L) : reader;
    }

    @Override
    public ValueDeserializer<?> modifyMapDeserializer(
            DeserializationConfig config, MapType type, BeanDescription.Supplier bean, ValueDeserializer<?> reader) {
        return new Counting(reader, HeapSize.MAP);
    }

    private static final class Counting extends DelegatingDeserializer {
        private final long bytes;

        Counting(ValueDeserializer<?> reader, long bytes) {
            super(reader);
            this.bytes = bytes;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> reader) {
            return new Counting(reader, bytes);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            Object read = super.deserialize(parser, context);
            long entries = read instanceof Map<?, ?> map ? map.size() : 0;
            Work.count(bytes + entries * (HeapSize.MAP_ENTRY + HeapSize.TEXT));
            return read;
        }
    }
}
