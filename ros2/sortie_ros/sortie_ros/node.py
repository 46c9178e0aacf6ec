"""The interfaces of `ros.py` on rclpy. No other module imports ROS, and this one decides nothing."""

import copy
import math
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import rclpy
import tf2_ros
import yaml
from action_msgs.msg import GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rosidl_runtime_py.set_message import set_message_fields
from rosidl_runtime_py.utilities import get_action, get_message, get_service

from .ros import Message, Transform

LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, reliability=ReliabilityPolicy.RELIABLE, durability=DurabilityPolicy.TRANSIENT_LOCAL)
FEEDBACK = "/_action/feedback"


def _plain(value: Any) -> Any:
    if hasattr(value, "get_fields_and_field_types"):
        return {name: _plain(getattr(value, name)) for name in value.get_fields_and_field_types()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes):
        return value[0]
    return [_plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def _build(message_type: Any, values: Message) -> Any:
    message = message_type()
    set_message_fields(message, copy.deepcopy(values))  # It writes into the lists that it is given.
    return message


def _load(type_name: str, part: str) -> Any:
    try:
        if not part:
            return get_message(type_name)
        return getattr((get_action if "/action/" in type_name else get_service)(type_name), part)
    except (ImportError, AttributeError, ValueError):
        return None


class _Call:
    def __init__(self, client: Any, values: Message) -> None:
        self._client = client
        self._future = client.call_async(_build(client.srv_type.Request, values))

    def answer(self) -> Message | None:
        return dict(_plain(self._future.result())) if self._future.done() else None

    def drop(self) -> None:
        self._client.remove_pending_request(self._future)


class _Action:
    def __init__(self, node: Any, name: str, type_name: str | None) -> None:
        self._node = node
        self._status_topic = f"{name}/_action/status"
        self._statuses: dict[bytes, int] = {}
        self._feedback: Any = None
        self._status = self._subscribe()
        self._cancel = node.create_client(CancelGoal, f"{name}/_action/cancel_goal")
        self._clients = [self._cancel]
        if type_name:
            parts = get_action(type_name).Impl
            self._send = node.create_client(parts.SendGoalService, f"{name}/_action/send_goal")
            self._result = node.create_client(parts.GetResultService, f"{name}/_action/get_result")
            self._clients += [self._send, self._result]
            node.create_subscription(parts.FeedbackMessage, name + FEEDBACK, self._on_feedback, LATEST)

    def _subscribe(self) -> Any:
        return self._node.create_subscription(GoalStatusArray, self._status_topic, self._on_status, LATCHED)

    def _on_status(self, message: Any) -> None:
        self._statuses = {bytes(each.goal_info.goal_id.uuid): each.status for each in message.status_list}

    def _on_feedback(self, message: Any) -> None:
        self._feedback = message

    def servers(self) -> frozenset[bytes]:
        publishers = self._node.get_publishers_info_by_topic(self._status_topic)
        return frozenset(bytes(each.endpoint_gid) for each in publishers)

    def ready(self) -> bool:
        return all(client.service_is_ready() for client in self._clients)

    def statuses(self) -> Mapping[bytes, int]:
        return self._statuses

    def reread_statuses(self) -> None:
        self._node.destroy_subscription(self._status)
        self._statuses = {}
        self._status = self._subscribe()

    def feedback(self, goal: bytes) -> Message | None:
        if self._feedback is None or bytes(self._feedback.goal_id.uuid) != goal:
            return None
        return dict(_plain(self._feedback.feedback))

    def send(self, goal: bytes, values: Message) -> _Call:
        return _Call(self._send, {"goal_id": {"uuid": list(goal)}, "goal": values})

    def result(self, goal: bytes) -> _Call:
        return _Call(self._result, {"goal_id": {"uuid": list(goal)}})

    def cancel(self, goal: bytes) -> None:
        _Call(self._cancel, {"goal_info": {"goal_id": {"uuid": list(goal)}}}).drop()


class _Service:
    def __init__(self, client: Any) -> None:
        self._client = client

    def ready(self) -> bool:
        return bool(self._client.service_is_ready())

    def call(self, values: Message) -> _Call:
        return _Call(self._client, values)


class _Publisher:
    def __init__(self, publisher: Any) -> None:
        self._publisher = publisher

    def ready(self) -> bool:
        return bool(self._publisher.get_subscription_count())

    def publish(self, values: Message) -> None:
        self._publisher.publish(_build(self._publisher.msg_type, values))


class RosNode:
    def __init__(self, arguments: list[str], namespace: str, tf_topic: str | None) -> None:
        # rclpy's own signal handlers would shut ROS down before the goals are cancelled.
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
        remaps = ["--ros-args", "-r", f"/tf:={tf_topic}", "-r", f"/tf_static:={tf_topic}_static"] if tf_topic else []
        self._node = rclpy.create_node(
            "sortie_bridge", namespace=namespace, cli_args=remaps, start_parameter_services=False)
        self.namespace: str = self._node.get_namespace()
        self._transforms = tf2_ros.Buffer()
        self._listener = tf2_ros.TransformListener(self._transforms, self._node) if tf_topic else None
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)

    def spin(self, seconds: float) -> None:
        """Delivers one message or answer, waiting for it for that long at most."""
        self._executor.spin_once(timeout_sec=seconds)

    def close(self) -> None:
        self._executor.shutdown()
        self._listener = None
        self._node.destroy_node()
        rclpy.shutdown()

    def fields(self, type_name: str, part: str = "") -> Mapping[str, str] | None:
        found = _load(type_name, part)
        return None if found is None else dict(found.get_fields_and_field_types())

    def constants(self, type_name: str, part: str) -> Mapping[str, int]:
        found = _load(type_name, part)
        names = [name for name in dir(type(found)) if name.isupper() and "__" not in name]
        return {name: getattr(found, name) for name in names if isinstance(getattr(found, name), int)}

    def action(self, name: str, type_name: str | None) -> _Action:
        return _Action(self._node, name, type_name)

    def service(self, name: str, type_name: str) -> _Service:
        return _Service(self._node.create_client(get_service(type_name), name))

    def publisher(self, name: str, type_name: str) -> _Publisher:
        return _Publisher(self._node.create_publisher(get_message(type_name), name, 10))

    def subscribe(self, name: str, type_name: str, field: str, latched: bool, heard: Callable[[Any], None]) -> None:
        def hear(message: Any) -> None:
            heard(_plain(attrgetter(field)(message) if field else message))

        self._node.create_subscription(get_message(type_name), name, hear, LATCHED if latched else LATEST)

    def is_published(self, topic: str) -> bool:
        return bool(self._node.count_publishers(topic))

    def offered(self, kind: str) -> Mapping[str, str]:
        if kind == "service":
            return self._services()
        topics = {name: publishers[0].topic_type for name, _ in self._node.get_topic_names_and_types()
                  if (publishers := self._node.get_publishers_info_by_topic(name))}
        if kind == "topic":
            return topics
        return {name.removesuffix(FEEDBACK): type_name.removesuffix("_FeedbackMessage")
                for name, type_name in topics.items() if name.endswith(FEEDBACK)}

    def _services(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for node in self._node.get_node_names_and_namespaces():
            try:
                services = self._node.get_service_names_and_types_by_node(*node)
            except RuntimeError:
                continue  # The node has left since it was listed.
            found.update((name, types[0]) for name, types in services if "/_action/" not in name)
        return found

    def transform(self, frame: str, link: str) -> Transform | None:
        try:
            found = self._transforms.lookup_transform(frame, link, Time())
        except tf2_ros.TransformException:
            return None
        at, q = found.transform.translation, found.transform.rotation
        yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))
        return Transform(Time.from_msg(found.header.stamp).nanoseconds, at.x, at.y, yaw)

    def locate(self, frame: str, other: str, stamp: int) -> Message | None:
        try:
            return dict(_plain(self._transforms.lookup_transform(frame, other, Time(nanoseconds=stamp)).transform))
        except (tf2_ros.TransformException, ValueError):  # The second is for a negative time.
            return None

    def frames(self) -> list[str]:
        children = yaml.load(self._transforms.all_frames_as_yaml(), yaml.BaseLoader) or {}
        return sorted({*children, *(children[name]["parent"] for name in children)})

    def forget_transforms(self) -> None:
        self._transforms.clear()
