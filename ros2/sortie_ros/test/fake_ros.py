"""A fake of `sortie_ros.ros`. Its action server behaves as rclcpp's does, and the test plays the robot."""

from collections.abc import Callable, Mapping
from typing import Any

from sortie_ros.messages import pick
from sortie_ros.ros import GoalStatus, Message, Transform

POSE, POSES = "geometry_msgs/PoseStamped", "sequence<geometry_msgs/PoseStamped>"
DURATION = "builtin_interfaces/Duration"
XYZ = {"x": "double", "y": "double", "z": "double"}
ERROR = {"error_code": "uint16", "error_msg": "string"}
Types = dict[str, dict[str, str]]

COMMON: Types = {
    "builtin_interfaces/Time": {"sec": "int32", "nanosec": "uint32"},
    DURATION: {"sec": "int32", "nanosec": "uint32"},
    "std_msgs/Header": {"stamp": "builtin_interfaces/Time", "frame_id": "string"},
    "geometry_msgs/Point": XYZ,
    "geometry_msgs/Quaternion": {**XYZ, "w": "double"},
    "geometry_msgs/Pose": {"position": "geometry_msgs/Point", "orientation": "geometry_msgs/Quaternion"},
    POSE: {"header": "std_msgs/Header", "pose": "geometry_msgs/Pose"},
    "nav_msgs/Goals": {"header": "std_msgs/Header", "goals": POSES},
    "std_msgs/msg/Bool": {"data": "boolean"},
    "std_msgs/msg/String": {"data": "string"},
    "sensor_msgs/msg/BatteryState": {"percentage": "float"},
    "std_srvs/srv/Trigger Request": {},
    "std_srvs/srv/Trigger Response": {"success": "boolean", "message": "string"},
    "acme/action/Lift Goal": {"target": "geometry_msgs/Point"},
    "acme/action/Lift Result": {"height": "double"},
    "btcpp_ros2_interfaces/NodeStatus": {"status": "uint8"},
    "btcpp_ros2_interfaces/action/ExecuteTree Goal": {"target_tree": "string", "payload": "string"},
    "btcpp_ros2_interfaces/action/ExecuteTree Result": {
        "node_status": "btcpp_ros2_interfaces/NodeStatus", "return_message": "string"},
}


def nav2_types(release: str) -> Types:
    poses = "nav_msgs/Goals" if release == "rolling" else POSES
    checks = {"disable_collision_checks": "boolean"} if release == "rolling" else {}
    error = {} if release == "humble" else ERROR
    actions = {
        "NavigateToPose": ({"pose": POSE, "behavior_tree": "string"}, error),
        "NavigateThroughPoses": ({"poses": poses, "behavior_tree": "string"}, error),
        "FollowWaypoints": ({"poses": POSES}, {**error, "missed_waypoints": "sequence<int32>"}),
        "Spin": ({"target_yaw": "float", "time_allowance": DURATION, **checks}, error),
        "BackUp": ({"target": "geometry_msgs/Point", "speed": "float", "time_allowance": DURATION, **checks}, error),
        "Wait": ({"time": DURATION}, error),
    }
    if release != "humble":
        actions["DockRobot"] = (
            {"use_dock_id": "boolean", "dock_id": "string", "dock_pose": POSE, "dock_type": "string",
             "max_staging_time": "float", "navigate_to_staging_pose": "boolean"},
            {"success": "boolean", "num_retries": "uint16", **ERROR})
        actions["UndockRobot"] = (
            {"dock_type": "string", "max_undocking_time": "float"}, {"success": "boolean", **ERROR})
    return {f"nav2_msgs/action/{name} {part}": fields
            for name, parts in actions.items() for part, fields in zip(("Goal", "Result"), parts)}


class FakeCall:
    def __init__(self, value: Message | None = None) -> None:
        self.value = value

    def answer(self) -> Message | None:
        return self.value

    def drop(self) -> None:
        pass


class FakeAction:
    """A server, and the bridge's client of it."""

    def __init__(self) -> None:
        self.type = ""
        self.ids: frozenset[bytes] = frozenset()
        self.accepts = self.obeys = self.hears = self.answers = True
        self.sent: list[tuple[bytes, Message]] = []
        self.cancels: list[bytes] = []
        self.goals: dict[bytes, int] = {}
        self.results: dict[bytes, Message] = {}
        self.waiting: list[tuple[bytes, FakeCall]] = []
        self.latest_feedback: Message | None = None
        self._published: dict[bytes, int] = {}
        self._starts = 0

    def start(self) -> None:
        self.kill()
        self._starts += 1
        self.ids = frozenset([bytes([self._starts])])

    def kill(self) -> None:
        """What it last published stays with the client."""
        self.ids, self.goals, self.results, self.waiting = frozenset(), {}, {}, []

    def accept(self, goal: bytes) -> None:
        self.set_status(goal, GoalStatus.EXECUTING)

    def set_status(self, goal: bytes, status: int) -> None:
        self.goals[goal] = status
        self.reread_statuses()

    def end(self, status: int, goal: bytes | None = None, **result: Any) -> None:
        goal = goal or self.sent[-1][0]
        self.set_status(goal, status)
        self.results[goal] = {"status": status, "result": result}
        for asked, call in self.waiting:
            if asked == goal and self.answers:
                call.value = self.results[goal]

    def servers(self) -> frozenset[bytes]:
        return self.ids

    def ready(self) -> bool:
        return bool(self.ids)

    def statuses(self) -> Mapping[bytes, int]:
        return self._published

    def reread_statuses(self) -> None:
        self._published = dict(self.goals)

    def feedback(self, goal: bytes) -> Message | None:
        return self.latest_feedback

    def send(self, goal: bytes, values: Message) -> FakeCall:
        self.sent.append((goal, values))
        if self.hears and self.accepts:
            self.accept(goal)
        return FakeCall({"accepted": self.accepts} if self.hears and self.answers else None)

    def result(self, goal: bytes) -> FakeCall:
        if goal not in self.goals:
            return FakeCall({"status": GoalStatus.UNKNOWN, "result": {}})
        self.waiting.append((goal, FakeCall(self.results.get(goal))))
        return self.waiting[-1][1]

    def cancel(self, goal: bytes) -> None:
        self.cancels.append(goal)
        if self.obeys and self.goals.get(goal) == GoalStatus.EXECUTING:
            self.end(GoalStatus.CANCELED, goal)


class FakeEndpoint:
    """A service, or the subscriber of a topic."""

    def __init__(self) -> None:
        self.present = True
        self.sent: list[Message] = []
        self.pending = FakeCall()

    def ready(self) -> bool:
        return self.present

    def call(self, values: Message) -> FakeCall:
        self.publish(values)
        self.pending = FakeCall()
        return self.pending

    def publish(self, values: Message) -> None:
        self.sent.append(values)


class FakeRos:
    def __init__(self, namespace: str = "/", release: str = "jazzy") -> None:
        self.namespace = namespace
        self.types = {**COMMON, **nav2_types(release)}
        self.actions: dict[str, FakeAction] = {}
        self.endpoints: dict[str, FakeEndpoint] = {}
        self.topics: dict[str, str] = {}
        self.transforms: dict[str, Transform] = {"map": Transform(0, 1, 2, 0.5), "odom": Transform(0, 0, 0, 0)}
        self.located: dict[tuple[str, int], Message] = {}
        self._subscribers: dict[tuple[str, str], Callable[[Any], None]] = {}

    def emit(self, topic: str, type_name: str, message: Message) -> None:
        self.topics[topic] = type_name
        for (name, field), heard in self._subscribers.items():
            if name == topic:
                heard(pick(message, field) if field else message)

    def emit_odometry(self, topic: str, speed: float = 0, turn: float = 0) -> None:
        twist = {"linear": {"x": speed, "y": 0, "z": 0}, "angular": {"z": turn}}
        self.emit(topic, "nav_msgs/msg/Odometry", {"twist": {"twist": twist}})

    def fields(self, type_name: str, part: str = "") -> Mapping[str, str] | None:
        return self.types.get(f"{type_name} {part}".strip())

    def constants(self, type_name: str, part: str) -> Mapping[str, int]:
        return {"NO_VALID_PATH": 208} if type_name.endswith("/ComputePathToPose") else {}

    def action(self, name: str, type_name: str | None) -> FakeAction:
        action = self.actions.setdefault(name, FakeAction())
        action.type = action.type or type_name or ""
        return action

    def service(self, name: str, type_name: str) -> FakeEndpoint:
        return self.endpoints.setdefault(name, FakeEndpoint())

    publisher = service

    def subscribe(self, name: str, type_name: str, field: str, latched: bool, heard: Callable[[Any], None]) -> None:
        self._subscribers[name, field] = heard

    def is_published(self, topic: str) -> bool:
        return topic in self.topics

    def offered(self, kind: str) -> Mapping[str, str]:
        actions = {name: action.type for name, action in self.actions.items() if action.ids}
        return {"action": actions, "topic": self.topics}.get(kind, {})

    def transform(self, frame: str, link: str) -> Transform | None:
        if frame == link or (frame, 0) in self.located:
            return Transform(0, 0, 0, 0)
        return self.transforms.get(frame) if link == "base_link" else None

    def locate(self, frame: str, other: str, stamp: int) -> Message | None:
        return self.located.get((other, stamp)) if frame == "map" else None

    def frames(self) -> list[str]:
        return [*self.transforms, "base_link"] if self.transforms else []

    def forget_transforms(self) -> None:
        self.transforms = {}
