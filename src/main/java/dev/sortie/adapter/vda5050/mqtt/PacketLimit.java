package dev.sortie.adapter.vda5050.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.mqtt.MqttMessageType;
import java.util.List;

/**
 * Skips a message that is too large, and passes on its topic instead. Netty's decoder would give up on the whole
 * connection, so that one vehicle could take all the others of its broker offline.
 */
final class PacketLimit extends ByteToMessageDecoder {
    private static final int MAX_LENGTH_BYTES = 4;

    record Skipped(String topic) {}

    private final int maxBytes;
    private int toSkip;

    PacketLimit(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (toSkip > 0) {
            int skipped = Math.min(toSkip, in.readableBytes());
            in.skipBytes(skipped);
            toSkip -= skipped;
            return;
        }
        // A packet begins with its type, and then its length in groups of seven bits.
        int length = 0;
        int header = 1;
        for (boolean more = true; more; header++) {
            if (header > MAX_LENGTH_BYTES) {
                throw new DecoderException("the other end does not speak MQTT");
            }
            if (in.readableBytes() <= header) {
                return;
            }
            int group = in.getUnsignedByte(in.readerIndex() + header);
            length |= (group & 0x7f) << (7 * (header - 1));
            more = group > 0x7f;
        }
        if (length > maxBytes) {
            skip(in, header, length, out);
        } else if (in.readableBytes() >= header + length) {
            out.add(in.readRetainedSlice(header + length));
        }
    }

    private void skip(ByteBuf in, int header, int length, List<Object> out) {
        if (in.getUnsignedByte(in.readerIndex()) >> 4 != MqttMessageType.PUBLISH.value()) {
            throw new DecoderException("the other end does not speak MQTT");
        }
        int topicAt = in.readerIndex() + header + Short.BYTES;
        if (in.writerIndex() >= topicAt) {
            int topicBytes = in.getUnsignedShort(topicAt - Short.BYTES);
            if (in.writerIndex() >= topicAt + topicBytes) {
                out.add(new Skipped(in.toString(topicAt, topicBytes, UTF_8)));
                in.skipBytes(header);
                toSkip = length;
            }
        }
    }
}
