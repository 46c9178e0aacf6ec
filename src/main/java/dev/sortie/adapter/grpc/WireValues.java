package dev.sortie.adapter.grpc;

import dev.sortie.robot.grpc.v1.Wire;
import dev.sortie.script.Values;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values to and from their protobuf form. */
final class WireValues {
    private WireValues() {}

    /** Throws {@link IllegalArgumentException} for a whole number beyond 64 bits. */
    static Map<String, Wire.Value> encode(Map<?, ?> values) {
        Map<String, Wire.Value> encoded = new LinkedHashMap<>();
        values.forEach((key, value) -> encoded.put(key.toString(), encodeOne(value)));
        return encoded;
    }

    static Map<String, @Nullable Object> decode(Map<String, Wire.Value> values) {
        Map<String, @Nullable Object> decoded = new LinkedHashMap<>();
        values.forEach((key, value) -> decoded.put(key, decodeOne(value)));
        return decoded;
    }

    private static Wire.Value encodeOne(@Nullable Object value) {
        Wire.Value.Builder wire = Wire.Value.newBuilder();
        if (value instanceof Boolean flag) {
            wire.setBoolValue(flag);
        } else if (value instanceof BigInteger number) {
            if (number.signum() < 0 || number.bitLength() > Long.SIZE) {
                throw new IllegalArgumentException(number + " does not fit the 64 bits that gRPC carries");
            }
            wire.setUintValue(number.longValue());
        } else if (value instanceof Double number && !Values.isWhole(number)) {
            wire.setDoubleValue(number);
        } else if (value instanceof Number number) {
            wire.setIntValue(number.longValue());
        } else if (value instanceof List<?> items) {
            Wire.ListValue.Builder list = wire.getListValueBuilder();
            items.forEach(item -> list.addItems(encodeOne(item)));
        } else if (value instanceof Map<?, ?> fields) {
            wire.getObjectValueBuilder().putAllFields(encode(fields));
        } else if (value != null) {
            wire.setStringValue(value.toString());
        }
        return wire.build();
    }

    private static @Nullable Object decodeOne(Wire.Value value) {
        return switch (value.getKindCase()) {
            case BOOL_VALUE -> value.getBoolValue();
            case INT_VALUE -> value.getIntValue();
            case UINT_VALUE -> new BigInteger(Long.toUnsignedString(value.getUintValue()));
            // A sensor without a reading often gives NaN or infinity. That counts as unset, and keeps the link open.
            case DOUBLE_VALUE -> Double.isFinite(value.getDoubleValue()) ? value.getDoubleValue() : null;
            case STRING_VALUE -> value.getStringValue();
            case LIST_VALUE ->
                value.getListValue().getItemsList().stream()
                        .map(WireValues::decodeOne)
                        .toList();
            case OBJECT_VALUE -> decode(value.getObjectValue().getFieldsMap());
            case KIND_NOT_SET -> null;
        };
    }
}
