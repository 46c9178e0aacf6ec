"""The command `bridge`."""

import argparse
import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from .bridge import Bridge
from .config import load
from .errors import SetupError
from .guard import Guard
from .journal import Journal
from .listener import Listener

log = logging.getLogger(__name__)

TICK_SECONDS = 0.02
# `ros2 launch` waits five seconds after its first signal.
CLOSING_SECONDS = 4.0


def serve(bridge: Bridge, listener: Listener, spin: Callable[[float], None], stop: threading.Event) -> None:
    """Runs the bridge on this thread until it is told to stop or breaks, and then until the robot has stopped."""
    guard = Guard(time.monotonic)

    def listen() -> None:
        until = time.monotonic() + TICK_SECONDS
        while time.monotonic() < until:
            # Always the same timeout. With another, rclpy begins its round anew, and a busy topic starves the rest.
            with guard("receiving from ROS"):
                spin(TICK_SECONDS)

    def closing_turn() -> None:
        for part in (listen, listener.serve_requests, bridge.tick):
            with guard("shutting down"):
                part()

    try:
        while not stop.is_set():
            listen()
            listener.serve_requests()
            bridge.tick()
    finally:
        deadline = time.monotonic() + CLOSING_SECONDS
        while not bridge.close():
            if time.monotonic() > deadline:
                log.error("the robot has not confirmed its stop, and may still be moving")
                break
            closing_turn()
        closing_turn()  # Gives the last report time to leave.


def main() -> int:
    parser = argparse.ArgumentParser(prog="bridge", description="Lets Sortie drive this ROS 2 robot.")
    parser.add_argument("file", type=Path, help="the bridge's YAML file")
    parser.add_argument("--forget-epoch", action="store_true",
                        help="forget which Sortie has driven the robot, so that any is accepted, and exit")
    own = sys.argv.index("--ros-args") if "--ros-args" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:own])
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup is respected.
            signal.signal(number, lambda *_: stop.set())
    try:
        config = load(arguments.file)
        with closing(Journal(config.journal)) as journal:
            if arguments.forget_epoch:
                journal.set_epoch(0)
                return 0
            try:
                from .node import RosNode
            except ImportError as error:
                raise SetupError(f"ROS 2 is not set up: {error}. Source its setup.bash first") from error
            with closing(RosNode(sys.argv, config.namespace, config.base.tf if config.base else None)) as node:
                bridge = Bridge(node, config, journal, time.monotonic)
                with closing(Listener(config, bridge)) as listener:
                    log.info("listening on %s:%d", config.host, listener.server_address[1])
                    serve(bridge, listener, node.spin, stop)
    except SetupError as error:
        log.error("%s: %s", arguments.file, error)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
