package dev.sortie.adapter.http;

import dev.sortie.adapter.net.Dialer;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One socket to a robot, which carries one request at a time. Used only on its route's event loop. A fleet sends thousands
 * of heartbeats a second, and Reactor Netty's client takes several times the processor time for each.
 */
final class HttpSocket extends SimpleChannelInboundHandler<HttpObject> {
    /** A request and its reply. If a method throws, that ends the exchange. */
    interface Exchange {
        /** Asked for at the moment of sending. */
        HttpRequest request();

        void status(HttpResponseStatus status) throws IOException;

        void content(ByteBuf part);

        /** Called once, unless the socket's owner closes it first. {@code failure} is null after a whole reply. */
        void ended(@Nullable Throwable failure);
    }

    private final Channel channel;
    private @Nullable Exchange exchange;

    /** Null before the reply's head, and during an interim reply such as 100 Continue. */
    private @Nullable HttpResponse reply;

    private long idleSince;

    /** Connects for a first exchange. */
    HttpSocket(Dialer.Route route, Exchange first) {
        exchange = first;
        ChannelFuture connecting = new Bootstrap()
                .group(route.loop())
                .channel(NioSocketChannel.class)
                .disableResolver()
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Dialer.CONNECT_MILLIS)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel opened) {
                        SslContext tls = route.tls();
                        if (tls != null) {
                            opened.pipeline()
                                    .addLast(tls.newHandler(
                                            opened.alloc(),
                                            route.endpoint().host(),
                                            route.endpoint().port()));
                        }
                        opened.pipeline().addLast(new HttpClientCodec(), HttpSocket.this);
                    }
                })
                .connect(route.address());
        channel = connecting.channel();
        // As a task, so that even a failure at once comes after the caller has this socket.
        route.loop()
                .execute(() -> whenDone(connecting, () -> {
                    SslHandler tls = channel.pipeline().get(SslHandler.class);
                    whenDone(tls == null ? connecting : tls.handshakeFuture(), () -> send(first));
                }));
    }

    boolean isOpen() {
        return channel.isActive();
    }

    long idleNanos() {
        return System.nanoTime() - idleSince;
    }

    /** For an open socket whose last exchange has ended. */
    void send(Exchange next) {
        exchange = next;
        channel.writeAndFlush(next.request()).addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
    }

    /** Abandons the exchange. A request that has not been sent yet never will be. */
    void close() {
        exchange = null;
        if (channel.isRegistered()) {
            var unused = channel.close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) throws IOException {
        if (exchange == null || message.decoderResult().isFailure()) {
            fail(new IOException("its answer is not HTTP, or broke off"));
        } else if (message instanceof HttpResponse head) {
            if (head.status().codeClass() != HttpStatusClass.INFORMATIONAL) {
                reply = head;
                exchange.status(head.status());
            }
        } else if (reply != null) {
            HttpResponse head = reply;
            exchange.content(((HttpContent) message).content());
            if (message instanceof LastHttpContent) {
                end(HttpUtil.isKeepAlive(head), null);
            }
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(new IOException("the robot closed the connection"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    /** Some servers end TLS and then wait for the client to close the socket. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslCloseCompletionEvent) {
            var unused = context.close();
        }
    }

    private void whenDone(Future<?> step, Runnable next) {
        // If no socket could be made, as when file descriptors run out, a listener would be called on another thread.
        if (!step.isDone()) {
            step.addListener(done -> whenDone(step, next));
        } else if (!step.isSuccess()) {
            fail(step.cause());
        } else if (exchange != null) {
            next.run();
        }
    }

    private void fail(Throwable cause) {
        end(false, cause);
    }

    private void end(boolean keepsAlive, @Nullable Throwable failure) {
        Exchange ended = exchange;
        exchange = null;
        reply = null;
        idleSince = System.nanoTime();
        if (!keepsAlive) {
            close();
        }
        if (ended != null) {
            ended.ended(failure);
        }
    }
}
