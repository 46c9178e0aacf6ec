"""Nav2's bt_navigator, the stand-ins, the bridge and Sortie, each in a process that a test can kill."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import yaml
from sortie_jar import sortie

HERE = Path(__file__).parent
TOKEN = "s3cret"
NAVIGATION = """<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main"><PipelineSequence>
  <RateController hz="1"><%s path="{path}"/></RateController><FollowPath path="{path}"/>
</PipelineSequence></BehaviorTree></root>"""
# Later releases load their own nodes by themselves, and refuse to load them twice.
HUMBLE_PLUGINS = [f"nav2_{name}_bt_node" for name in (
    "compute_path_to_pose_action", "compute_path_through_poses_action", "follow_path_action", "rate_controller",
    "pipeline_sequence")]
DECLARATIONS = """
leaves:
  Lamp: {service: lamp, type: std_srvs/srv/SetBool, inputs: {lit: data}, success: success, message: message}
  Beep: {publish: beep, type: std_msgs/msg/Bool, inputs: {loud: data}}
  Plan: {action: compute_path_to_pose, type: nav2_msgs/action/ComputePathToPose, moves: false, inputs: [goal],
         outputs: {poses: path.poses}}
telemetry:
  battery: {topic: battery_state, type: sensor_msgs/msg/BatteryState, field: percentage, scale: 100}
  DoorOpen: {topic: door, type: std_msgs/msg/Bool, field: data, condition: true, latched: true}
"""


def wait_for(read: Callable[[], Any], seconds: float = 90) -> Any:
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline, "timed out. Each process has a log in the test's folder"
        time.sleep(0.05)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


class Process:
    def __init__(self, folder: Path, name: str, command: list[str]) -> None:
        self.log = folder / f"{name}.log"
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        environment = {**os.environ, "PYTHONPATH": f"{HERE.parent}:{os.environ.get('PYTHONPATH', '')}",
                       "ROS_LOCALHOST_ONLY": "1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
                       "ROS_HOME": str(self.log.parent)}
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                self._command, cwd=self.log.parent, env=environment, stdout=log, stderr=log)

    def is_alive(self) -> bool:
        assert self._process and self._process.poll() is None, self.log.read_text()
        return True

    def kill(self, how: int = signal.SIGKILL) -> int | None:
        if self._process is None:
            return None
        self._process.send_signal(how)
        return self._process.wait(60)


class Service(Process):
    """Sortie."""

    def __init__(self, folder: Path) -> None:
        self._port = free_port()
        super().__init__(folder, "sortie", sortie(f"--server.port={self._port}"))

    def ask(self, method: str, path: str, body: str | None = None) -> Any:
        """The answer, which is empty while Sortie is down."""
        kind = "application/xml" if body and body.startswith("<") else "application/json"
        request = Request(f"http://127.0.0.1:{self._port}{path}", body.encode() if body else None,
                          {"Content-Type": kind}, method=method)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
                return json.loads(response.read() or "{}")
        except HTTPError as error:
            with error:
                assert error.code == 503, error.read()
        except OSError:
            pass
        return {}


class World:
    """Its namespace is random, so that no real robot can be meant."""

    def __init__(self, folder: Path, service: Service) -> None:
        self.service = service
        self.name = f"test_{uuid.uuid4().hex[:12]}"
        self.url = f"http://127.0.0.1:{free_port()}"
        self._folder = folder
        (folder / "token").write_text(TOKEN)
        (folder / "events").touch()
        (folder / "one.xml").write_text(NAVIGATION % 'ComputePathToPose goal="{goal}"')
        (folder / "many.xml").write_text(NAVIGATION % 'ComputePathThroughPoses goals="{goals}"')
        parameters: dict[str, object] = {
            "default_nav_to_pose_bt_xml": str(folder / "one.xml"), "default_server_timeout": 5000,
            "default_nav_through_poses_bt_xml": str(folder / "many.xml"), "wait_for_service_timeout": 10000}
        if os.environ.get("ROS_DISTRO") == "humble":
            parameters["plugin_lib_names"] = HUMBLE_PLUGINS
        (folder / "nav2.yaml").write_text(yaml.dump({"/**": {"ros__parameters": parameters}}))
        found = [path for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(":")
                 if (path := Path(prefix, "lib", "nav2_bt_navigator", "bt_navigator")).exists()]
        assert found, "source a ROS 2 that has nav2_bt_navigator"
        self.navigator = Process(folder, "bt_navigator", [
            str(found[0]), "--ros-args", "-r", f"__ns:=/{self.name}", "-r", "/tf:=tf", "--params-file", "nav2.yaml"])
        self.stand_ins = Process(folder, "stand_ins", [sys.executable, str(HERE / "stand_ins.py"), self.name, "events"])
        self.bridge = Process(folder, "bridge", [sys.executable, "-m", "sortie_ros.main", "bridge.yaml"])

    def start_robot(self) -> None:
        self.stand_ins.start()
        self.navigator.start()
        wait_for(lambda: self.stand_ins.is_alive() and self.navigator.is_alive() and self.events("active"))

    def start_bridge(self, **settings: Any) -> None:
        (self._folder / "bridge.yaml").write_text(yaml.dump({
            "listen": self.url.removeprefix("http://"), "token_file": "token", "journal": "journal",
            "namespace": self.name, **yaml.safe_load(DECLARATIONS), **settings}))
        self.bridge.start()

    def add_to_sortie(self) -> None:
        robot = json.dumps({"adapter": "http", "url": self.url, "token": TOKEN})
        wait_for(lambda: self.service.ask("PUT", f"/robots/{self.name}", robot))

    def robot(self) -> Any:
        return self.service.ask("GET", f"/robots/{self.name}")

    def submit(self, tree: str) -> str:
        if not tree.startswith("<?xml"):
            tree = f'<root BTCPP_format="4"><BehaviorTree ID="M"><Sequence>{tree}</Sequence></BehaviorTree></root>'
        wait_for(lambda: self.robot().get("nodes"))
        return str(self.service.ask("POST", f"/missions?robot={self.name}", tree)["id"])

    def end_of(self, mission: str) -> Any:
        def ended() -> Any:
            found = self.service.ask("GET", f"/missions/{mission}")
            return found if found.get("state") in ("SUCCEEDED", "FAILED", "CANCELED") else None

        return wait_for(ended, 150)

    def events(self, name: str) -> list[Any]:
        lines = (self._folder / "events").read_text().split("\n")[:-1]
        return [value for event, value in map(json.loads, lines) if event == name]

    def close(self) -> None:
        for process in (self.bridge, self.navigator, self.stand_ins):
            process.kill()
