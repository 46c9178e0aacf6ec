package dev.sortie.adapter.net;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.nio.channels.spi.SelectorProvider;

/** The threads that carry robots' messages. They are not the API's, and exist only once a robot needs them. */
public final class Network {
    public static final EventLoopGroup LOOPS = new MultiThreadIoEventLoopGroup(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
            new DefaultThreadFactory("sortie-robots", true),
            NioIoHandler.newFactory(SelectorProvider.provider(), BatchingSelect::new));

    private Network() {}

    /** The loop that the caller runs on. */
    public static EventLoop currentLoop() {
        for (EventExecutor loop : LOOPS) {
            if (loop.inEventLoop()) {
                return (EventLoop) loop;
            }
        }
        throw new IllegalStateException("not on a network loop");
    }
}
