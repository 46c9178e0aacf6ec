package dev.sortie.adapter.vda5050.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.adapter.net.Dialer;
import dev.sortie.adapter.net.Failures;
import dev.sortie.robot.Connection;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.ReferenceCountUtil;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.lang3.RandomStringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One MQTT 3.1.1 connection, on one network loop. Its session is clean, it sends at most once and retains nothing, and it
 * never reconnects: a command that was queued, repeated or kept could move a vehicle long after it was meant to.
 */
public final class MqttChannel extends SimpleChannelInboundHandler<Object> {
    private static final int KEEP_ALIVE_SECONDS = 15;
    private static final int PING_SECONDS = 2;
    private static final int SILENCE_SECONDS = 6;
    private static final int MAX_UNSENT_BYTES = 16 << 20;
    private static final int MAX_PACKET_ID = 0xffff;
    private static final int SUBSCRIPTION_REFUSED = 0x80;

    /** Called on the loop. */
    public interface Listener {
        void connected();

        void received(String topic, String payload, boolean retained);

        /** A message was over {@link Connection#MAX_REPORT_BYTES}, and has been dropped. */
        default void skipped(String topic) {}

        void closed(String reason);
    }

    private final BrokerLogin login;
    private final Listener listener;
    private final Map<Integer, Consumer<Boolean>> subscribing = new HashMap<>();
    private @Nullable Channel channel;
    private int packetId;
    private boolean accepted;
    private boolean closed;

    public MqttChannel(BrokerLogin login, Listener listener) {
        this.login = login;
        this.listener = listener;
    }

    /** This and all other methods must be called on {@code loop}. */
    public void connect(EventLoop loop, @Nullable SslContext tls) {
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Dialer.CONNECT_MILLIS)
                .option(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(MAX_UNSENT_BYTES / 2, MAX_UNSENT_BYTES))
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel opened) {
                        if (tls != null) {
                            opened.pipeline()
                                    .addLast(tls.newHandler(
                                            opened.alloc(),
                                            login.host(),
                                            login.address().getPort()));
                        }
                        opened.pipeline()
                                .addLast(
                                        new FlushConsolidationHandler(256, true),
                                        new IdleStateHandler(SILENCE_SECONDS, 0, 0),
                                        new PacketLimit(Connection.MAX_REPORT_BYTES),
                                        new MqttDecoder(Connection.MAX_REPORT_BYTES),
                                        MqttEncoder.INSTANCE,
                                        MqttChannel.this);
                    }
                })
                .connect(login.address());
        channel = connecting.channel();
        var unused = connecting.addListener(done -> {
            if (!done.isSuccess()) {
                fail("the broker cannot be reached: " + Failures.describe(done.cause()));
            }
        });
    }

    /** {@code granted} hears whether the broker allowed all of the filters. */
    public void subscribe(Collection<String> filters, Consumer<Boolean> granted) {
        MqttMessageBuilders.SubscribeBuilder message =
                MqttMessageBuilders.subscribe().messageId(nextPacketId());
        filters.forEach(filter -> message.addSubscription(MqttQoS.AT_MOST_ONCE, filter));
        subscribing.put(packetId, granted);
        send(message.build());
    }

    void unsubscribe(Collection<String> filters) {
        MqttMessageBuilders.UnsubscribeBuilder message =
                MqttMessageBuilders.unsubscribe().messageId(nextPacketId());
        filters.forEach(message::addTopicFilter);
        send(message.build());
    }

    public void publish(String topic, String payload) {
        send(MqttMessageBuilders.publish()
                .topicName(topic)
                .qos(MqttQoS.AT_MOST_ONCE)
                .retained(false)
                .payload(Unpooled.wrappedBuffer(payload.getBytes(UTF_8)))
                .build());
    }

    /** The listener hears nothing more. */
    public void close() {
        if (!closed && channel != null) {
            closed = true;
            if (accepted) {
                var unused = channel.writeAndFlush(MqttMessage.DISCONNECT);
            }
            var unused = channel.close();
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        String password = login.password();
        // Every broker must take an id of up to 23 letters and digits. It is random, because a broker closes a
        // connection when another one uses its id.
        send(MqttMessageBuilders.connect()
                .protocolVersion(MqttVersion.MQTT_3_1_1)
                .clientId("sortie" + RandomStringUtils.insecure().nextAlphanumeric(17))
                .cleanSession(true)
                .keepAlive(KEEP_ALIVE_SECONDS)
                .username(login.username())
                .password(password == null ? null : password.getBytes(UTF_8))
                .build());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (closed) {
            return;
        }
        if (message instanceof PacketLimit.Skipped skipped) {
            listener.skipped(skipped.topic());
        } else if (message instanceof MqttPublishMessage publish && accepted) {
            listener.received(
                    publish.variableHeader().topicName(),
                    publish.payload().toString(UTF_8),
                    publish.fixedHeader().isRetain());
        } else if (message instanceof MqttSubAckMessage ack) {
            Optional.ofNullable(subscribing.remove(ack.variableHeader().messageId()))
                    .ifPresent(granted ->
                            granted.accept(!ack.payload().grantedQoSLevels().contains(SUBSCRIPTION_REFUSED)));
        } else if (message instanceof MqttConnAckMessage ack && !accepted) {
            answered(context, ack.variableHeader().connectReturnCode());
        } else if (!accepted || ((MqttMessage) message).decoderResult().isFailure()) {
            fail("the other end does not speak MQTT");
        }
    }

    private void answered(ChannelHandlerContext context, MqttConnectReturnCode code) {
        switch (code) {
            case CONNECTION_ACCEPTED -> {
                accepted = true;
                var pings = context.executor()
                        .scheduleWithFixedDelay(
                                () -> send(MqttMessage.PINGREQ), PING_SECONDS, PING_SECONDS, TimeUnit.SECONDS);
                var unused = context.channel().closeFuture().addListener(done -> pings.cancel(false));
                listener.connected();
            }
            case CONNECTION_REFUSED_BAD_USER_NAME_OR_PASSWORD, CONNECTION_REFUSED_NOT_AUTHORIZED ->
                fail("the broker refused the login; check the option username, and the token, which is the password");
            default -> fail("the broker refused the connection with " + code);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent) {
            fail(
                    accepted
                            ? "the broker sent nothing for " + SILENCE_SECONDS + " s"
                            : "no MQTT broker answers at the url");
        } else if (event instanceof SslHandshakeCompletionEvent handshake && !handshake.isSuccess()) {
            exceptionCaught(context, handshake.cause());
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail("the broker closed the connection" + advice());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail("the connection to the broker failed: " + Failures.describe(cause) + advice());
    }

    private String advice() {
        return accepted ? "" : "; check the port, the tls settings, and whether the url needs mqtt:// or mqtts://";
    }

    private void send(MqttMessage message) {
        if (channel != null && !closed && channel.isWritable()) {
            var unused = channel.writeAndFlush(message);
        } else {
            ReferenceCountUtil.release(message);
            fail("the broker does not take what is sent to it");
        }
    }

    private int nextPacketId() {
        packetId = packetId % MAX_PACKET_ID + 1;
        return packetId;
    }

    private void fail(String reason) {
        if (!closed) {
            closed = true;
            Optional.ofNullable(channel).ifPresent(MqttChannel::reset);
            listener.closed(reason);
        }
    }

    /** After an orderly close the kernel would go on sending what is unacknowledged, and a command could come minutes late. */
    private static void reset(Channel broken) {
        ChannelHandlerContext first = broken.pipeline().firstContext();
        if (broken.isActive() && first != null) {
            broken.config().setOption(ChannelOption.SO_LINGER, 0);
            // This passes the handlers by, which would first flush what they hold.
            var unused = first.close();
        } else {
            var unused = broken.close();
        }
    }
}
