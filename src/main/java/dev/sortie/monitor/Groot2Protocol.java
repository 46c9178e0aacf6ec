package dev.sortie.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;
import tools.jackson.databind.JsonNode;

/**
 * Answers Groot2's requests as BehaviorTree.CPP's {@code Groot2Publisher} does. A request begins with a header of the
 * protocol's version, a letter for its type and four bytes of its id. A reply repeats that and adds the tree's UUID.
 */
final class Groot2Protocol {
    private static final byte VERSION = 2;
    private static final int REQUEST_HEADER_BYTES = 6;
    private static final int UUID_BYTES = 16;

    private final MissionFollower mission;
    private final Consumer<String> notes;
    private boolean refusedHooks;

    Groot2Protocol(MissionFollower mission, Consumer<String> notes) {
        this.mission = mission;
        this.notes = notes;
    }

    /** Takes and returns the frames of a message. */
    List<byte[]> answer(List<byte[]> request) {
        byte[] header = request.get(0);
        if (header.length != REQUEST_HEADER_BYTES) {
            return error("wrong request header");
        }
        LiveStatuses live = mission.statuses();
        byte[] replyHeader = ByteBuffer.allocate(REQUEST_HEADER_BYTES + UUID_BYTES)
                .put(header)
                .putLong(live.tree.uuid.getMostSignificantBits())
                .putLong(live.tree.uuid.getLeastSignificantBits())
                .put(0, VERSION)
                .array();
        try {
            byte[] body = body((char) header[1], request, live);
            return body == null ? List.of(replyHeader) : List.of(replyHeader, body);
        } catch (IOException e) {
            return error(String.valueOf(e.getMessage()));
        }
    }

    private byte @Nullable [] body(char type, List<byte[]> request, LiveStatuses live) throws IOException {
        return switch (type) {
            case 'T' -> live.tree.xml.getBytes(UTF_8);
            case 'S' -> {
                mission.requireLive();
                yield live.statuses();
            }
            case 'B' -> blackboards(argument(request), live.tree);
            case 'r' -> toggleRecording(argument(request), live);
            case 't' -> live.takeTransitions();
            // Listing, removing and disabling all hooks, which Groot2 does when it connects and leaves.
            case 'D' -> "[]".getBytes(UTF_8);
            case 'A', 'X' -> null;
            // Inserting, unlocking and removing one hook.
            case 'I', 'U', 'R' -> throw refuseHook();
            default -> throw new IOException("Request not recognized");
        };
    }

    private IOException refuseHook() {
        String refusal =
                "Sortie has no breakpoints or substitutions: the monitor only watches, and the mission goes on. To stop the robot, pause the mission.";
        if (!refusedHooks) {
            refusedHooks = true;
            notes.accept(refusal);
        }
        return new IOException(refusal);
    }

    private static byte @Nullable [] toggleRecording(String command, LiveStatuses live) {
        if (command.equals("start")) {
            return Long.toString(ChronoUnit.MICROS.between(Instant.EPOCH, live.startRecording()))
                    .getBytes(UTF_8);
        }
        if (command.equals("stop")) {
            live.stopRecording();
        }
        return null;
    }

    /** As in the library, unknown names are passed over, and nil stands for a map without entries. */
    private byte[] blackboards(String names, ShownTree tree) throws IOException {
        JsonNode all = mission.blackboards();
        Map<Integer, JsonNode> byNode = new HashMap<>(Map.of(0, all));
        all.path("subtrees").forEach(subtree -> byNode.put(subtree.path("id").asInt(), subtree));
        Map<Value, Value> boards = new LinkedHashMap<>();
        for (String name : StringUtils.split(names, ';')) {
            Integer node = tree.blackboards.get(name);
            if (node != null) {
                boards.put(ValueFactory.newString(name), entries(byNode.get(node)));
            }
            // With a subtree's entries come those that it can reach as @name.
            if (node != null && node != 0) {
                boards.putIfAbsent(ValueFactory.newString("ROOT"), entries(all));
            }
        }
        try (MessageBufferPacker packer = MessagePack.newDefaultBufferPacker()) {
            packer.packValue(boards.isEmpty() ? ValueFactory.newNil() : ValueFactory.newMap(boards));
            return packer.toByteArray();
        }
    }

    private static Value entries(@Nullable JsonNode board) {
        return board == null || board.path("entries").isEmpty() ? ValueFactory.newNil() : value(board.path("entries"));
    }

    private static Value value(JsonNode json) {
        if (json.isObject()) {
            Map<Value, Value> fields = new LinkedHashMap<>();
            json.forEachEntry((name, field) -> fields.put(ValueFactory.newString(name), value(field)));
            return ValueFactory.newMap(fields);
        }
        if (json.isArray()) {
            return ValueFactory.newArray(
                    json.valueStream().map(Groot2Protocol::value).toList());
        }
        if (json.isIntegralNumber() && json.canConvertToLong()) {
            return ValueFactory.newInteger(json.longValue());
        }
        if (json.isFloatingPointNumber()) {
            return ValueFactory.newFloat(json.doubleValue());
        }
        if (json.isBoolean()) {
            return ValueFactory.newBoolean(json.booleanValue());
        }
        // A whole number beyond 64 bits keeps its digits as text.
        return json.isNull() ? ValueFactory.newNil() : ValueFactory.newString(json.asString());
    }

    private static String argument(List<byte[]> request) throws IOException {
        if (request.size() != 2) {
            throw new IOException("must be 2 parts message");
        }
        return new String(request.get(1), UTF_8);
    }

    private static List<byte[]> error(String message) {
        return List.of("error".getBytes(UTF_8), message.getBytes(UTF_8));
    }
}
