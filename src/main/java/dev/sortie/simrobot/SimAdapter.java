package dev.sortie.simrobot;

import dev.sortie.executor.Loop;
import dev.sortie.executor.LoopThread;
import dev.sortie.executor.Time;
import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.springframework.stereotype.Component;

/** The adapter {@code sim}: robots that live in this process, all on one loop. */
@Component
public final class SimAdapter implements RobotAdapter, AutoCloseable {
    private final Map<String, LiveRobot> robots = new ConcurrentHashMap<>();
    private final Loop loop = new Loop(Time.system());
    private final LoopThread thread = new LoopThread(loop, "sortie-sim");

    @Override
    public String name() {
        return "sim";
    }

    @Override
    public boolean isSimulated() {
        return true;
    }

    @Override
    public void check(RobotSpec robot) {
        if (StringUtils.isNotEmpty(robot.url())) {
            throw new IllegalArgumentException("A simulated robot has no url. For a real one, choose http or grpc.");
        }
    }

    @Override
    public Connection connect(RobotSpec robot, long epoch, Connection.Listener listener) {
        return robot(robot.id()).connect(epoch, listener);
    }

    /** The robot of this id, which is made when it is first asked for. */
    public LiveRobot robot(String id) {
        return robots.computeIfAbsent(id, unused -> new LiveRobot(loop, Behavior.DEFAULT, RobotObserver.NONE));
    }

    @Override
    public void forget(RobotSpec robot) {
        robots.remove(robot.id());
    }

    @Override
    public void close() {
        thread.close();
    }
}
